"""The JSON Schema and the manual agree with the generator's table of keys."""
import json
import subprocess
import unittest

from harness import BUILD, SOURCE, main
from trees import TreeCase, chip, event, metric

try:
    from jsonschema import Draft7Validator
except ImportError:
    Draft7Validator = None

SCHEMA = json.loads((SOURCE / 'schema/events.schema.json').read_text())
GROUPS = json.loads((SOURCE / 'schema/metricgroups.schema.json').read_text())
PROPERTIES = SCHEMA['definitions']['record']['properties']
KEYS = {name: rest for name, *rest in map(str.split, subprocess.check_output(
    [BUILD / 'tests/gen/print-keys'], text=True).splitlines())}
needs_validator = unittest.skipUnless(Draft7Validator, 'python3-jsonschema is not installed')


def type_of(schema):
    if 'enum' in schema:
        return ['choice', *filter(None, schema['enum'])]
    return [schema.get('allOf', schema.get('anyOf', [schema]))[0]['$ref'].split('/')[-1]]


class Schema(TreeCase):
    def test_same_keys_and_types(self):
        self.assertEqual({name: type_of(schema) for name, schema in PROPERTIES.items()}, KEYS)

    def test_the_manual_names_every_key(self):
        manual = (SOURCE / 'docs/input-format.md').read_text()
        self.assertEqual([name for name in KEYS if f'`{name}`' not in manual], [])

    @needs_validator
    def test_our_own_files_are_valid(self):
        for schema in (SCHEMA, GROUPS):
            Draft7Validator.check_schema(schema)
        paths = list(SOURCE.glob('arch/**/*.json'))
        self.assertTrue(paths)
        for path in paths:
            schema = GROUPS if path.name.endswith('metricgroups.json') else SCHEMA
            Draft7Validator(schema).validate(json.loads(path.read_text()))

    @needs_validator
    def test_schema_and_generator_give_the_same_verdicts(self):
        values = ['0x1', ' 0X0 ', '1', 1, 0, '', None, '1F', 'x', -1, 1.5, [1], {}, 'null']
        objects = [event(**{key: value}) for value in [*values, '0xB7, 0xBB', True, 'false', 2]
                   for key in ('UMask', 'Invert', 'Data_LA', 'RetirementLatencyMean', 'TakenAlone',
                               'BriefDescription', 'AggregationMode', 'Umask')]
        objects += [{'EventCode': 1}, {'MetricName': 'm'}, metric('m', '1'), {'RuleName': 'r'}]
        validator = Draft7Validator(SCHEMA)
        for content in [*([item] for item in objects), {'Events': [event()]}, event(), [1]]:
            self.assertEqual(validator.is_valid(content), not self.faults(chip(content)), content)


if __name__ == '__main__':
    main()
