"""Which schema a database has, and bringing it to ours."""

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DatabaseError

from splendor_pbem.refusals import HostError, Unavailable
from splendor_pbem.settings import Settings
from splendor_pbem.store import copies
from splendor_pbem.store.database import database_faults_explained, db, is_sqlite

#: Every migration, oldest first. Listed here so that a command need not load Alembic to know that all is well.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0007", "0008", "0009")
_MIGRATION_LOCK = 0x53504C44


class NewerRelease(Unavailable):
    pass


def revision(settings: Settings) -> str | None:
    """The database's revision, or None if there is no database yet. Makes nothing."""
    if settings.sqlite_file and not settings.sqlite_file.exists():
        return None
    try:
        with database_faults_explained(), db.engine.connect() as connection:
            found = stamp(connection)
    except Unavailable as fault:
        raise Unavailable(f"{fault} (see {'DATABASE_URL' if settings.database_url else 'SPLENDOR_DATA_DIR'})") from None
    except DatabaseError as fault:
        raise HostError(f"{settings.sqlite_file or 'DATABASE_URL'} is no database of ours: {fault.orig}.") from None
    refuse_newer(found, "The database")
    return found


def refuse_newer(found: str | None, what: str) -> None:
    if found and found not in REVISIONS:
        raise NewerRelease(f"{what} is from a newer release (schema {found}). Upgrade splendor-pbem to open it.")


def require_current(settings: Settings) -> None:
    found = revision(settings)
    if found is None:
        place = settings.sqlite_file or "DATABASE_URL"
        raise Unavailable(f"There is no database at {place} yet. Run `splendor-pbem migrate` or `serve` first.")
    if found != REVISIONS[-1]:
        raise Unavailable("The database is from an older release. Run `splendor-pbem migrate` first.")


def migrate(settings: Settings) -> bool:
    """Bring the database to the current schema, in one transaction. False if it was there already.

    A SQLite file is first copied to one beside it, named for the schema that it had.
    """
    found = revision(settings)
    if found == REVISIONS[-1]:
        return False
    if settings.database_url is None:
        settings.make_data_folder()
    elif settings.sqlite_file and not settings.sqlite_file.parent.is_dir():
        raise HostError(f"DATABASE_URL: there is no folder {settings.sqlite_file.parent}.")
    if found and (file := settings.sqlite_file):
        with copies.atomic_file(file.with_name(f"{file.stem}-schema-{found}.db")) as draft:
            copies.copy_file(file, draft)
    with database_faults_explained(), db.engine.connect().execution_options(writes=True) as connection:
        if is_sqlite():
            # With foreign keys on, rebuilding a table would delete the rows that refer to it.
            connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
            connection.detach()
        with connection.begin():
            if not is_sqlite():
                connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
            upgrade(connection)
            if is_sqlite() and connection.execute(text("PRAGMA foreign_key_check")).first():
                raise HostError("The migration would leave rows that refer to nothing, so it was undone.")
    return True


def upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "splendor_pbem.store:migrations")
    config.attributes["connection"] = connection
    command.upgrade(config, "head")


def stamp(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]
