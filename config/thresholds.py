"""The settings of schema discovery and document mapping. Prefect shows them as a form."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from .errors import UsageError

Share = Annotated[float, Field(ge=0, le=1)]


class Thresholds(BaseModel):
    """What enters the schema, and in what form."""

    # Before it checks saved parameters, Prefect strips every key `required` from their schema,
    # even a property of that name. A pattern for the name stays.
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        json_schema_extra={
            "patternProperties": {"^required$": {"type": "number", "minimum": 0, "maximum": 1}}
        },
    )

    support: Share = Field(
        default=0.05, description="Keep a label path that this share of all documents hold."
    )
    ratio: Share = Field(
        default=0.1,
        description="Keep a label path that this share of the documents with its parent hold.",
    )
    target: Literal["majority", "dataguide", "lower-bound"] = Field(
        default="majority",
        description="The paths of the schema: the frequent ones, all, or those in every document.",
    )
    form: Literal["rich", "paper"] = Field(
        default="rich",
        description="Rich content models have optional elements, choices and repeating groups. "
        "The paper's have only order and repetition.",
    )
    repetition: int = Field(
        default=3, ge=2, description="So many siblings of one name make a document repetitive."
    )
    multiplicity: Share = Field(
        default=0.5,
        description="An element repeats if more than this share of its documents are repetitive.",
    )
    required: Share = Field(
        default=0.95,
        description="Rich form: an element is required if this share of its parents hold it.",
    )
    plural: Share = Field(
        default=0.1,
        description="Rich form: an element also repeats if it comes twice or more in over this "
        "share of the parents that hold it.",
    )
    similarity: Share = Field(
        default=0.6,
        description="Elements of one name share a declaration if their children are this alike.",
    )
    compare: bool = Field(
        default=False,
        description="Also compare the majority schema, the Data Guide and the lower bound.",
    )


def read_thresholds(given: Mapping[str, object]) -> Thresholds:
    try:
        return Thresholds.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise UsageError(f"the threshold {fault['loc'][0]}: {fault['msg']}") from error
