"""Rebuild the word head and every shipped model: `python -m recipes`. An interrupted run goes on."""

from recipes.head.train import all_examples, train_head
from recipes.models import fit_and_ship
from recipes.states import StateStore
from recipes.table import build_table

if __name__ == "__main__":
    train_head()
    store = StateStore()
    fit_and_ship(build_table(*all_examples(store), store))
