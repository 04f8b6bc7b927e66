"""A program that uses the API of a club."""

from splendor_pbem.services.accounts import tokens


class Program:
    def __init__(self, club, address=None, token=None):
        self.club, self.token = club, token or tokens.make_token_as_host(address, club.now)

    def call(self, method, path, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        with self.club.app.app_context():
            return self.club.app.test_client().open(f"/api/v1{path}", method=method, headers=headers, **options)

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, **body):
        return self.call("POST", path, json=body)
