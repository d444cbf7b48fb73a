from xml.etree import ElementTree

import numpy as np
import pytest

from neuralnet_py import ConvergenceWarning, neuralnet


def test_result_matrix_has_neuralnets_row_names(untrained, xor):
    fit = untrained("y ~ a", xor, hidden=(2, 1), likelihood=True, rep=2)
    assert " ".join(fit.result_matrix.index) == (
        "error reached.threshold steps aic bic Intercept.to.1layhid1 a.to.1layhid1 "
        "Intercept.to.1layhid2 a.to.1layhid2 Intercept.to.2layhid1 1layhid1.to.2layhid1 "
        "1layhid2.to.2layhid1 Intercept.to.y 2layhid1.to.y"
    )
    assert fit.result_matrix.loc["a.to.1layhid2", 1] == fit.runs[1].weights[0][1, 1]
    assert fit.result_matrix.loc["bic", 0] == fit.runs[0].bic


def test_summary_and_repr_cover_unconverged_runs(xor):
    with pytest.warns(ConvergenceWarning):
        fit = neuralnet("y ~ a + b", xor, 3, rep=2, stepmax=5, seed=1)
    assert fit.summary()[["outcome", "steps"]].to_numpy().tolist() == [["stepmax", 5]] * 2
    assert fit.result_matrix.shape == (16, 0)
    assert repr(fit).splitlines()[:3] == [
        "Neural network 2-3-1, 13 weights: y ~ a + b",
        "  logistic units, linear output, sse error, rprop+",
        "  0 of 2 repetition(s) converged",
    ]


def test_residuals_give_the_error(frame):
    fit = neuralnet("y ~ a", frame, seed=1)
    assert (fit.residuals()[:, 0] == frame.y - fit.predict()[:, 0]).all()
    assert (fit.residuals() ** 2).sum() / 2 == pytest.approx(fit.runs[0].error)


def test_generalized_weights_are_the_slopes_of_the_log_odds(untrained, frame):
    frame.index += 10
    fit = untrained("g ~ a + b", frame, hidden=(3, 2), linear_output=False)

    def log_odds(shift):
        outputs = fit.predict(frame.assign(b=frame.b + shift))
        return np.log(outputs / (1 - outputs))

    table = fit.generalized_weights()
    assert table.index.equals(frame.index)
    slopes = (log_odds(1e-5) - log_odds(-1e-5)) / 2e-5
    np.testing.assert_allclose(table.xs("b", axis=1, level="input"), slopes, atol=1e-8)


def test_a_trace_records_every_step_and_changes_nothing(xor, fingerprint):
    plain, traced = (neuralnet("y ~ .", xor, 3, seed=42, trace=t) for t in (False, "weights"))
    assert fingerprint(plain) == fingerprint(traced)
    assert plain.runs[0].trace is None
    run, trace = traced.runs[0], traced.runs[0].trace
    columns = "step error reached_threshold slope rejections shocks clamped_pivots"
    assert list(trace) == columns.split() + traced.weight_names
    assert trace.step.tolist() == list(range(1, run.steps + 1))
    assert trace.iloc[0, 7:].tolist() == run.flat_startweights.tolist()
    assert trace.iloc[-1, 7:].tolist() == run.flat_weights.tolist()


def test_a_long_trace_is_thinned(xor):
    run = neuralnet("y ~ .", xor, 3, seed=42, trace=True, control={"trace_rows": 10}).runs[0]
    assert run.trace.shape[1] == 7
    assert len(run.trace) <= 11 < run.steps == run.trace.step.iloc[-1]


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({"progress": True}, "100%"),
        ({"progress": True, "stepmax": np.inf}, "max|g|"),
        ({"progress": True, "n_jobs": 1}, "2/2"),
        ({"lifesign": "minimal"}, "hidden: 3    thresh: 0.01    rep: 2/2    steps: "),
        ({"lifesign": "full", "lifesign_step": 20}, "     40\tmin thresh: "),
    ],
)
def test_progress_is_shown_and_changes_nothing(xor, fingerprint, capsys, options, shown):
    quiet = neuralnet("y ~ .", xor, 3, seed=42, rep=2)
    assert capsys.readouterr() == ("", "")
    assert fingerprint(neuralnet("y ~ .", xor, 3, seed=42, rep=2, **options)) == fingerprint(quiet)
    assert shown in capsys.readouterr().err


def test_a_notebook_shows_a_table_with_the_users_text_escaped(frame):
    fit = neuralnet("y ~ I(a < b)", frame, rep=3, seed=1)
    shown = ElementTree.fromstring(fit._repr_html_())
    assert shown.findtext("p/strong") == repr(fit).splitlines()[0]
    rows = [[cell.text for cell in row.iter("td")] for row in shown.iterfind("table/tbody/tr")]
    assert [(row[0], int(row[-1])) for row in rows] == [("threshold", r.steps) for r in fit.runs]


def test_the_repr_says_when_predict_does_not_use_the_best_run(xor):
    fit = neuralnet("y ~ .", xor, 3, rep=40, seed=1)
    assert fit.run("best") is not fit.run()
    assert repr(fit).endswith("predict and coef use rep 0, unless given rep='best'")


def test_predicting_a_class_does_not_read_the_training_rows(xor):
    fit = neuralnet("y ~ .", xor, 3, seed=42)
    fit.response[:] = fit.covariate[:] = np.nan
    assert list(fit.predict(xor, type="class")) == [0, 1, 1, 0]
