"""Fitting one model, with all topics and without each; and the choices that earlier fits make."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import groupby

from choices import Choice
from labelled import Labelled
from logit import Outcome, Problem, calibration, outcome, scored

from unrender.flows.rules import GROUPED
from unrender.tasks.extract.fields.forms import SURE_ENOUGH, form_features, form_of, usual_forms
from unrender.tasks.extract.fields.score import agreement
from unrender.tasks.extract.fields.templates import Outline
from unrender.tasks.extract.linear import LinearModel, score
from unrender.tasks.train import sites

_SOME_RIGHT = 0.3  # of a list's records
_PAGES: list[Labelled] = []  # The workers inherit these.


class Fit:
    def __init__(
        self,
        choices: Sequence[Choice],
        penalty: float,
        own_penalty: float,
        threshold: float = 0.5,
        forced: bool = False,
    ) -> None:
        self.choices, self._threshold = choices, threshold
        problem = Problem(choices, forced)
        weights = problem.fit("", penalty, own_penalty)
        self._weights, self.scores = {"": problem.named(weights)}, problem.scores(weights)
        """Those of each choice, by weights that did not see its topic."""
        for topic in sorted({one.page.held_out_as for one in choices} - {"made"}):
            without = problem.fit(topic, penalty, own_penalty, weights)
            self._weights[topic] = problem.named(without)
            for at, scores in enumerate(problem.scores(without)):
                if choices[at].page.held_out_as == topic:
                    self.scores[at] = scores
        found = map(outcome, choices, self.scores)
        real = (one for one in found if one.choice.page.corpus != "made")
        self.taken: list[Outcome] = [one for one in real if one.probability >= threshold]

    def model(self, without: str = "") -> LinearModel:
        seen = [one for one in self.taken if one.choice.page.held_out_as != without]
        weights = self._weights.get(without, self._weights[""])
        return LinearModel(weights, self._threshold, calibration(seen))


def collect(of: Callable[[Labelled], list[Choice]], pages: list[Labelled]) -> list[Choice]:
    _PAGES[:] = pages
    with ProcessPoolExecutor(2) as workers:
        found = workers.map(partial(_without_page, of), range(len(pages)), chunksize=4)
        return [
            one._replace(page=page._replace(weight=weight))
            for page, own in zip(pages, found, strict=True)
            for weight, one in own
        ]


def _without_page(of: Callable[[Labelled], list[Choice]], at: int) -> list[tuple[float, Choice]]:
    return [(one.page.weight, one._replace(page=None)) for one in of(_PAGES[at])]


def of_existence(lists: Sequence[Choice], ranking: Fit) -> list[Choice]:
    """Whether the best proposal is a list at all."""
    model, found = ranking.model(), []
    for one in lists:
        scores = [score(model.summed(one.traits), row) for row in one.rows]
        best = scores.index(max(scores))
        found.append(one._replace(rows=[one.rows[best]], right=[one.qualities[best] > _SOME_RIGHT]))
    return found


def of_agreement(fields: Fit) -> list[Choice]:
    """The fields of records again, knowing what the other records of their list chose."""
    lists, found = defaultdict(list), []
    for one, scores in zip(fields.choices, fields.scores, strict=True):
        if one.listing:
            lists[one.page.corpus, one.page.site, one.listing].append((one, scored(one, scores)))
    for own in lists.values():
        count = max(Counter(one.concept for one, _ in own).values())
        for (one, _), rows in zip(own, agreement([group for _, group in own], count), strict=True):
            found.append(one._replace(rows=rows, traits=("any",)))
    return found


def with_forms(fields: Fit) -> list[Choice]:
    """The `one` fields of real pages again, knowing the forms that they have on other sites."""
    own = [
        (one, outcome(one, scores))
        for one, scores in zip(fields.choices, fields.scores, strict=True)
        if "one" in one.traits and one.page.corpus != "made"
    ]
    seen, found = defaultdict(list), []
    for one, best in own:
        if best.probability > SURE_ENOUGH and one.page.weight == 1:
            form = form_of(one.candidates[best.row].text)
            seen[one.page.corpus, one.concept].append((one.page.site, form))
    for one, _ in own:
        others = (pair for pair in seen[one.page.corpus, one.concept] if pair[0] != one.page.site)
        if usual := usual_forms(others):
            rows = [
                c.features | form_features(usual if c.is_shown else {}, c.text)
                for c in one.candidates
            ]
            found.append(
                one._replace(rows=rows, page=one.page._replace(weight=one.page.weight / 2))
            )
    return found


def with_sites(pages: list[Labelled]) -> list[Labelled]:
    """The pages with what `train` learns from those of their topic."""
    found = []
    for _, own in groupby((p for p in pages if p.weight == 1), lambda page: page.corpus):
        stages = [(page, page.through("records")) for page in own]
        known = sites.find_templates(Outline.of(r["style"]) for _, r in stages)
        ballots = [
            sites.vote(*(r[n] for n in GROUPED), page.topic.structure, page.topic.signs, known)
            for page, r in stages
        ]
        found += (p._replace(sites=sites.agree(ballots, known), weight=0.5) for p, _ in stages)
    return found
