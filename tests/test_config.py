import runpy

import jsonschema
import pytest
import yaml

from ensinfer.config import Config, schema
from ensinfer.errors import InputError
from ensinfer.sources import PROJECT

DEMO = {"datasets": {"demo": {"source": "demo"}}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"split": 3}, "unknown key 'split'. Did you mean 'splits'"),
        ({"datasets": {"a": {"expresion": "x"}}}, "datasets.a: unknown key 'expresion'"),
        ({"datasets": {"a": {}}}, "either 'expression'"),
        ({"datasets": {"../a": {"source": "demo"}}}, "should match pattern"),
        ({"datasets": {"a": {"source": "bsub"}}}, "unknown source 'bsub'"),
        ({"methods": ["genie"]}, "Did you mean 'genie3'"),
        ({"models": ["bayes"]}, "unknown model"),
        ({"parameters": {"genie3": {"trees": 1}}}, "genie3: unknown key 'trees'"),
        ({"parameters": {"genie3": {"n_trees": 0}}}, "n_trees: Input should be greater"),
        ({"splits": "many"}, "splits: .*got 'many'"),
        ({"datasets": {"a": {"source": "demo"}, "b": {"source": "demo"}}, "results": "out"}, "must contain"),
    ],
)
def test_faults_are_named(change, message):
    with pytest.raises(InputError, match=message):
        Config.parse(DEMO | change, "config")


@pytest.mark.parametrize("path", sorted((PROJECT / "config").glob("*.yaml")), ids=lambda path: path.name)
def test_shipped_configs_pass_the_schema_and_a_misspelt_key_does_not(path):
    given = yaml.safe_load(path.read_text())
    Config.parse(given, "config")
    jsonschema.validate(given, schema())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(given | {"parameters": {"genie3": {"trees": 1}}}, schema())


def test_generated_files_are_current():
    files = runpy.run_path(str(PROJECT / "scripts/generate.py"))["generated"]()
    stale = [path.name for path, text in files.items() if not path.exists() or path.read_text() != text]
    assert not stale, "run scripts/generate.py"
