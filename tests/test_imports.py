"""`make lint` keeps the packages in order. This does so for the files within them."""

from graphlib import TopologicalSorter

import grimp


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("simlab", exclude_type_checking_imports=True, cache_dir=None)
    imports = {file: graph.find_modules_directly_imported_by(file) for file in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 500
