"""``kbclassify kb``: manage the knowledge base."""

import typer

app = typer.Typer(help="Import, inspect and export the knowledge base.", no_args_is_help=True)
