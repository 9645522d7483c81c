from graphlib import TopologicalSorter

import pytest


def test_no_file_imports_itself_through_others():
    grimp = pytest.importorskip("grimp")
    graph = grimp.build_graph("mtqa_plugin", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100  # Or a CycleError.
