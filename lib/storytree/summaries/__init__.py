"""Stories become summaries: a method ranks the sentences, and `length` cuts the ranking."""

from storytree.model import Model
from storytree.settings import SummarySettings
from storytree.summaries.base import Ranking, Stories, Summariser
from storytree.summaries.baselines import Lead, Random
from storytree.summaries.coverage.summariser import Coverage
from storytree.summaries.k_center import KCenter
from storytree.summaries.salient import SalientLeaves


def make_summariser(settings: SummarySettings) -> Summariser:
    match settings.method:
        case "coverage":
            return Coverage(Model.named(settings.model, "summaries"), settings.skip_clutter)
        case "salient-stl":
            return SalientLeaves()
        case "k-center":
            return KCenter(trimmed=False)
        case "k-center-stl":
            return KCenter(trimmed=True)
        case "lead":
            return Lead()
        case "random":
            return Random(settings.seed)


__all__ = ["Ranking", "Stories", "Summariser", "make_summariser"]
