"""From a finished network to the activity of its regulators in every sample or cell."""

from dataclasses import dataclass, replace

import numpy as np

from ensinfer.inputs.dataset import SampleTable
from ensinfer.inputs.full_matrix import read_full_matrix
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import Table
from ensinfer.regulons.activity import Activity
from ensinfer.regulons.answers import Answers
from ensinfer.regulons.comparison import Columns, by_group, by_time


@dataclass(frozen=True)
class RunActivity:
    of_samples: Activity  # the data set's own, which may be metacells
    of_all: Activity  # the same, or that of the cells behind them
    table: SampleTable  # of the latter
    by_group: Columns
    by_time: Columns


def activity_in(answers: Answers, spec: DatasetSpec, matrix: Matrix | None = None, **tables: Table) -> Activity:
    """In any samples. A matrix or a table that is given takes the place of that file of the spec."""
    model = answers.activity_model
    return model.of_matrix(read_full_matrix(spec, model.genes, matrix, **tables))


def activity_of_run(answers: Answers, spec: DatasetSpec, matrix: Matrix | None = None, **tables: Table) -> RunActivity:
    dataset = answers.dataset
    of_all = of_samples = answers.activity_model.of_dataset(dataset)
    table = dataset.sample_table
    if cells := dataset.cells:
        of_all = activity_in(answers, spec, matrix, **tables).of(cells.names.tolist())
        table = cells.table
        if dataset.batch:
            of_all = replace(of_all, values=_levelled(of_all.values, table[dataset.batch]))
    groups = table[dataset.group_by] if dataset.group_by else None
    targets = answers.activity_model.weights.count_nonzero(axis=0)
    return RunActivity(of_samples, of_all, table, by_group(of_all, groups, targets), by_time(of_samples, dataset))


def _levelled(values: np.ndarray, batches: np.ndarray) -> np.ndarray:
    """The cells are read as they were measured, whereas the data set's batches have been levelled."""
    for batch in np.unique(batches):
        values[batches == batch] -= values[batches == batch].mean(axis=0)
    return values
