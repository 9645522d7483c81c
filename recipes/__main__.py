"""Train the adapters and fit every shipped model: `python -m recipes`. An interrupted run goes on."""

from recipes.models import ship
from recipes.pair.export import export
from recipes.pair.train import STAGES, saved_stage, train

if __name__ == "__main__":
    train()
    export(saved_stage(list(STAGES)[-1]))
    ship()
