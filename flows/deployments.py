"""The entry points for Prefect. `unrender serve` deploys each as NAME/default, with a typed form.

Each is declared, with its parameters, in the file of its name.
"""

from . import build as _build
from . import outline as _outline
from . import relayout as _relayout
from . import schema as _schema
from . import train as _train

build = _build.build.as_flow()
schema = _schema.schema.as_flow()
train = _train.train.as_flow()
outline = _outline.outline.as_flow()
relayout = _relayout.relayout.as_flow()

FLOWS = (build, schema, train, outline, relayout)
