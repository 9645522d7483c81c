import pytest

from mtqa_plugin import Segment, check_segments
from mtqa_plugin.checks.base import Context
from mtqa_plugin.checks.unrelated import Unrelated
from mtqa_plugin.measures.measurer import Measurer
from tests.job_files import EN_SK

SOURCE = "Before you start the pump, open the valve and check that the tank holds enough water."
SOUND = "Pred spustením čerpadla otvorte ventil a skontrolujte, či je v nádrži dosť vody."
OTHER = "Vláda včera schválila nový zákon o dôchodkoch, ktorý opozícia ostro kritizuje."


@pytest.mark.parametrize("predictor", ["similarity_mean", "pair_any"])
def test_either_encoder_tells_another_sentence(predictor):
    pairs = [(SOURCE, OTHER, "en", "sk"), (SOURCE, SOUND, "en", "sk"), (SOURCE, SOUND[:39] + ".", "en", "sk")]
    pairs += [("Send report", "Odoslať hlásenie", "en", "sk"), (SOURCE, OTHER, "en", "yo")]
    segments = [Segment(*pair) for pair in pairs]
    measured = zip(segments, Measurer([predictor]).measure(segments), strict=True)
    found = [[f.severity for f in Unrelated().find(each, Context(links=m.links))] for each, m in measured]
    assert found == [["critical"], [], [], [], []]


@pytest.mark.parametrize(("model", "kinds"), [("fast", ["not-a-translation"]), ("light", []), ("none", [])])
def test_the_finding_needs_an_encoder(model, kinds):
    (result,) = check_segments([(SOURCE, OTHER)], model=model, workers=1, **EN_SK)
    assert [finding.kind for finding in result.findings] == kinds
