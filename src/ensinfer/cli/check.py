"""`ensinfer check`"""

from ensinfer import parallel
from ensinfer.cli.launch import ONLY_DATASET, config_for
from ensinfer.cli.options import Cores, Methods, Models, Parameters, Splits, options_from
from ensinfer.console import printable
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.jobs.preflight import check_dataset


@options_from(StudySpec, "spec")
def check(
    spec: StudySpec,
    methods: Methods = None,
    models: Models = None,
    splits: Splits = 20,
    settings: Parameters = None,
    cores: Cores = None,
) -> None:
    """Say what was read, kept and dropped, which methods will run, and the time and memory to expect.

    \b
    Example:
      ensinfer check --expression counts.csv --tfs tfs.txt --time samples.tsv --gold chip.csv
    """
    config = config_for(spec, settings, methods=methods, models=models, splits=splits)
    print(printable(check_dataset(config, ONLY_DATASET, cores or parallel.available_cores()).text))
