"""Time another program on a task saved by benchmark_peers.py. Runs in that program's own environment.

Usage: python peers.py PEER TASK.npz; prints the seconds, without imports and reading.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Job = Callable[[], object]


def scikit_learn(task: Any) -> Job:
    from sklearn.ensemble import RandomForestRegressor

    values, regulators = task["expression"].T, task["regulators"]
    forest = RandomForestRegressor(int(task["trees"]), max_features="sqrt", n_jobs=1, random_state=0)
    return lambda: [
        forest.fit(values[:, regulators[regulators != target]], values[:, target]).feature_importances_
        for target in task["targets"]
    ]


def arboreto(task: Any) -> Job:
    """Without Dask, which only adds to its time."""
    from arboreto.core import SGBM_KWARGS, infer_partial_network

    values, regulators, trees = task["expression"].T, task["regulators"], int(task["trees"])
    names, settings = [f"g{gene}" for gene in regulators], {**SGBM_KWARGS, "n_estimators": trees}
    return lambda: [
        infer_partial_network(
            "GBM",
            settings,
            values[:, regulators],
            names,
            f"g{target}",
            values[:, target],
            False,
            trees + 1,
            1,
        )
        for target in task["targets"]
    ]


def rustscenic(task: Any) -> Job:
    from rustscenic.grn import infer

    values = np.ascontiguousarray(task["expression"].T, np.float32)
    names = [f"g{gene}" for gene in range(values.shape[1])]
    regulators = [names[gene] for gene in task["regulators"]]
    return lambda: infer(
        (values, names), regulators, n_estimators=int(task["trees"]), early_stop_window=0, verbose=False
    )


def inferelator(task: Any) -> Job:
    from inferelator import MPControl, inferelator_workflow

    MPControl.set_multiprocess_engine("local")
    folder = tempfile.TemporaryDirectory()
    workflow = inferelator_workflow(regression="bbsr", workflow="tfa")
    (tfs := Path(folder.name) / "tfs.txt").write_text("\n".join(task["names"]))
    workflow.set_file_paths(
        input_dir=str(task["folder"]),
        output_dir=folder.name,
        expression_matrix_file="ExpressionData.csv",
        tf_names_file=str(tfs),
        meta_data_file="meta_data.tsv",
    )
    workflow.set_file_properties(expression_matrix_columns_are_genes=False)
    workflow.set_file_loading_arguments("expression_matrix_file", sep=",")
    workflow.set_network_data_flags(use_no_prior=True, use_no_gold_standard=True)
    workflow.set_run_parameters(num_bootstraps=5, random_seed=42)
    return lambda: (workflow.run(), folder.cleanup())


if __name__ == "__main__":
    peer = {function.__name__: function for function in (scikit_learn, arboreto, rustscenic, inferelator)}[sys.argv[1]]
    job = peer(dict(np.load(sys.argv[2])))
    start = time.perf_counter()
    job()
    print(time.perf_counter() - start)
