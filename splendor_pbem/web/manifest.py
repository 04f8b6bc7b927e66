"""The web manifest, with which the site can sit on a home screen."""

from flask import Blueprint, Response, jsonify, url_for

pages = Blueprint("manifest", __name__)

ICON_SIZES = (192, 512)


@pages.get("/manifest.webmanifest")
def manifest() -> Response:
    icons = [
        {
            "src": url_for("static", filename=f"icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in ICON_SIZES
        for purpose in ("any", "maskable")
    ]
    response = jsonify(
        name="Splendor by email",
        short_name="Splendor",
        start_url=url_for("home.front"),
        # On iOS a standalone app has cookies of its own, which a mailed sign-in link would never reach.
        display="minimal-ui",
        theme_color="#2a1d4d",
        background_color="#2a1d4d",
        icons=icons,
    )
    response.mimetype = "application/manifest+json"
    return response
