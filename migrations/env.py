"""Alembic's entry point. It runs inside the caller's transaction, so a failed migration changes nothing."""

from alembic import context

from kbindex.kb.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    transactional_ddl=True,
    render_as_batch=True,
)
context.run_migrations()
