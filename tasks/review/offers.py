"""The instances that a sample of pages speaks for: headings, labels and words of values."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import exp, log
from statistics import fmean
from typing import NamedTuple

from ...config.parts import Structure
from ..extract.roles import roles_of
from ..extract.sections.near_matches import is_stop_word
from ..text.words import WORD, fold, lemmas
from .passages import excerpt
from .survey import Survey, SurveyedPassage
from .synonyms import Group, PassageCorpus, spellings

_LIKELY = 0.5  # the least chance of a concept that is offered
_AGREED = 0.75  # the share of a word's uses that must be of one concept
_PEERS = 0.2
_LEAST_VALUES = 3

# What each measure adds to the log-odds that a wording means a concept. They are rounded
# from a logistic regression over four topics.
_WEIGHTS = {
    "any": -5.4,
    "words": 5.0,  # the text under it has the words of the concept's
    "form": 1.7,  # and the same kinds of lines and values
    "stands in": 0.35,  # it avoids the pages that have the concept
    "near": 1.5,  # it resembles an instance
    "decoded": 1.8,  # the decoder took it for the concept
    "beside": 2.0,  # a word of it stands in the concept's headings
    "peers": 0.9,  # it is set like headings that name concepts
    "examples": 0.35,  # the concept is on many pages
}


class Offer(NamedTuple):
    worth: float
    """Roughly, how many passages it should put right."""
    concept: str
    """Empty for a heading or a label that resembles none."""
    instance: str
    example: str
    in_values: bool = False


class Wording:
    """The headings or labels with the same words, which no instance names."""

    def __init__(self, uses: list[tuple[int, SurveyedPassage]], corpus: PassageCorpus) -> None:
        self.samples = [sample for _, sample in uses]
        self.group = Group([(page, sample.passage) for page, sample in uses], corpus)
        self.key, self.text = self.samples[0].passage.key, spellings(self.group.uses)[0]
        self.concept, self.chance = "", 0.0

    @property
    def worth(self) -> float:
        """Less where the rules already guess the concept, and where they see no section."""
        gains = (
            1 - 0.7 * s.confidence if s.concept == self.concept else 1 if s.concept else 0.6
            for s in self.samples
        )
        return (self.chance - 0.3) * sum(gains) * len(self.group.pages) / len(self.samples)

    @property
    def example(self) -> str:
        passage = self.samples[0].passage
        return excerpt(f"{passage.heading}: {passage.example}")


class WordingJudge:
    """Compares wordings with the passages whose concepts are known."""

    def __init__(self, surveys: Sequence[Survey], structure: Structure) -> None:
        uses = [(page, one) for page, found in enumerate(surveys) for one in found.samples]
        corpus = PassageCorpus([[sample.passage for sample in page.samples] for page in surveys])
        self._sections = set(roles_of(structure).sections)
        self.uses: dict[str, Counter[str]] = defaultdict(Counter)
        """For each word, the concepts of the headings that hold it, or '' where none is known."""
        known, unknown = defaultdict(list), defaultdict(list)
        for page, sample in uses:
            passage = sample.passage
            if sample.standing == "known":
                known[sample.concept].append((page, passage))
            if _is_open(sample):
                unknown[passage.key].append((page, sample))
            else:
                for word in passage.key.split():
                    self.uses[word][sample.concept if sample.standing == "known" else ""] += 1
        self._concepts = {name: Group(own, corpus) for name, own in known.items()}
        self._spread = Counter(word for page in surveys for word in _vocabulary(page))
        self.wordings = [Wording(own, corpus) for own in unknown.values() if self._is_believed(own)]

    def _is_believed(self, uses: list[tuple[int, SurveyedPassage]]) -> bool:
        """A person's or a firm's name can look like a heading. So one that a single page has must
        open a section there, and resemble an instance or be set like a heading that holds one."""
        if len({page for page, _ in uses}) > 1:
            return True
        sample = uses[0][1]
        heading, said = sample.passage.heading, sample.passage.key.split()
        name = len(said) > 1 and heading.istitle() and all(self._spread[w] < 2 for w in said)
        return bool(sample.concept and (sample.near or (sample.peers >= _PEERS and not name)))

    def measures(self, wording: Wording) -> Iterator[tuple[str, dict[str, float]]]:
        """For each concept that the wording could name."""
        own, samples = wording.group, wording.samples
        heads = fmean(sample.standing == "open" for sample in samples) >= 0.5
        for name, group in self._concepts.items():
            if heads if name in self._sections else own.labels >= 0.5 and len(own.pages) > 1:
                beside = (self.uses.get(word, Counter()) for word in wording.key.split())
                yield name, {
                    "any": 1,
                    "words": own.words_like(group, doubt=0.9),
                    "form": own.form_like(group),
                    "stands in": own.stands_in_for(group),
                    "near": fmean(sample.near.get(name, 0) for sample in samples),
                    "decoded": fmean(s.confidence * (s.concept == name) for s in samples),
                    "beside": max(n[name] / (n.total() + 1) for n in beside),
                    "peers": fmean(sample.peers for sample in samples),
                    "examples": min(log(len(group.pages)), 3),
                }  # fmt: skip

    def decide(self, wording: Wording) -> None:
        """The concepts share one chance with the wording's being none of them."""
        odds = {
            name: exp(sum(_WEIGHTS[measure] * value for measure, value in measures.items()))
            for name, measures in self.measures(wording)
        }
        if best := max(odds, key=odds.__getitem__, default=""):
            wording.chance = odds[best] / (1 + sum(odds.values()))
            wording.concept = best if wording.chance >= _LIKELY else ""


def _is_open(sample: SurveyedPassage) -> bool:
    unnamed = sample.standing == "open" or (sample.standing == "lesser" and sample.passage.label)
    return unnamed and sample.passage.could_be_instance


def _vocabulary(page: Survey) -> set[str]:
    return {w for s in page.samples for w in (*s.passage.key.split(), *s.passage.words)}


def heading_offers(surveys: Sequence[Survey], structure: Structure) -> Iterator[Offer]:
    """A word that several headings share is offered for them all, as it will also suit headings
    not yet seen. Each other heading is offered whole.

    Work, Work History, Recent Work  →  experience: work
    Where I Have Been                →  experience: where i have been
    """
    judge = WordingJudge(surveys, structure)
    for wording in judge.wordings:
        judge.decide(wording)
    left = dict.fromkeys(judge.wordings)
    for word, (written, sharing) in _by_word(judge.wordings, surveys):
        votes = judge.uses.get(word, Counter()).copy()
        for wording in sharing:
            votes[wording.concept] += len(wording.samples)
        concept, count = votes.most_common(1)[0]
        agreeing = [one for one in sharing if one.concept == concept and one in left]
        if concept and len(agreeing) > 1 and count >= _AGREED * votes.total():
            yield Offer(sum(one.worth for one in agreeing), concept, written, agreeing[0].example)
            for wording in sharing:
                left.pop(wording, None)
    for wording in left:
        pages = len(wording.group.pages)
        if wording.concept:
            yield Offer(wording.worth, wording.concept, wording.text, wording.example)
        elif pages > 1:
            yield Offer(pages, "", wording.text, wording.example)


def _by_word(
    wordings: list[Wording], surveys: Sequence[Survey]
) -> list[tuple[str, tuple[str, list[Wording]]]]:
    """Each telling word as it is written, with the wordings that hold it; the commonest first."""
    found: dict[str, tuple[str, list[Wording]]] = {}
    for wording in wordings:
        language = surveys[wording.group.uses[0][0]].language
        for word, written in _telling(wording.text, language).items():
            found.setdefault(word, (written, []))[1].append(wording)
    return sorted(found.items(), key=lambda item: -sum(len(one.samples) for one in item[1][1]))


def _telling(text: str, language: str) -> dict[str, str]:
    return {
        lemma: word.lower()
        for word in WORD.findall(text)
        if len(word) > 2 and word.isalpha() and not is_stop_word(fold(word), language)
        for lemma in lemmas(word, language)
    }


def value_offers(surveys: Sequence[Survey]) -> Iterator[Offer]:
    """The words that nearly always stand in one field, and also in values that nothing names.

    If 'Foundry' is in four organizations and in little else, it should identify a fifth. A firm's
    own name is no such word: it has the same neighbours each time.
    """
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    texts: dict[tuple[str, str], set[str]] = defaultdict(set)
    wanted: dict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
    if not any(value.concept for page in surveys for value in page.values):
        return
    for number, page in enumerate(surveys):
        held = set()
        for value in page.values:
            said = _telling(value.text, page.language)
            for word, written in said.items():
                held.add((word, value.concept))
                if value.text.count(" ") and value.concept:
                    texts[word, value.concept].add(value.text.lower())
                if value.open:
                    wanted[word][number] = written, value.text
        for word, concept in sorted(held):
            uses[word][concept] += 1
    for word, pages in wanted.items():
        concept, count = uses[word].most_common(1)[0]
        purity, kinds = count / uses[word].total(), len(texts[word, concept])
        varied = count >= _LEAST_VALUES and kinds >= max(_LEAST_VALUES, 0.8 * count)
        if concept and len(pages) > 1 and varied and purity >= _AGREED:
            written, example = next(iter(pages.values()))
            yield Offer(0.02 * len(pages) * purity, concept, written, excerpt(example), True)
