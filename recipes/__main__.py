"""Train the adapters and fit every shipped model: `python -m recipes`. An interrupted run goes on."""

from recipes.models import ship
from recipes.pair.export import export
from recipes.pair.train import train

if __name__ == "__main__":
    train()
    export()
    ship()
