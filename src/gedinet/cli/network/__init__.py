"""``gedinet network``"""

import typer

from gedinet.cli.network.diseases import diseases
from gedinet.cli.network.example import example
from gedinet.cli.network.rank import rank
from gedinet.cli.network.validate import validate
from gedinet.cli.network.weight import weight
from gedinet.cli.network.widen import widen

app = typer.Typer(
    no_args_is_help=True,
    help="Rank a disease's candidate genes by a random walk on gene and disease networks.",
)
for command in (example, rank, validate, diseases, weight, widen):
    app.command()(command)
