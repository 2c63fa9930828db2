"""`ensinfer check`"""

from ensinfer import parallel
from ensinfer.cli.console import printable
from ensinfer.cli.forecast import describe
from ensinfer.cli.launch import config_for
from ensinfer.cli.options import Cores, Methods, Models, Parameters, Splits, options_from
from ensinfer.inputs.loading import load_dataset, load_gold
from ensinfer.inputs.spec import DatasetSpec


@options_from(DatasetSpec, "spec")
def check(
    spec: DatasetSpec,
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
    dataset = load_dataset(spec)
    print(printable(describe(config, dataset, load_gold(spec, dataset), cores or parallel.available_cores())))
