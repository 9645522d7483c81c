"""`mtqa completion`."""

import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete mtqa's commands and options.

    \b
    In ~/.bashrc:                   eval "$(mtqa completion bash)"
    In ~/.zshrc:                    eval "$(mtqa completion zsh)"
    In ~/.config/fish/config.fish:  mtqa completion fish | source
    """
    completion = get_completion_class(shell)
    assert completion
    click.echo(completion(ctx.find_root().command, {}, "mtqa", "_MTQA_COMPLETE").source())
