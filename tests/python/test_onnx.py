import json

import numpy as np
import onnx
import onnxruntime
import pytest


@pytest.mark.parametrize("activation", ["logistic", "tanh", "relu", "softplus"])
@pytest.mark.parametrize(("hidden", "linear_output"), [(0, False), ((4, 3), True), (2, False)])
def test_onnxruntime_predicts_the_same(
    untrained, frame, tmp_path, activation, hidden, linear_output
):
    options = {"hidden": hidden, "act_fct": activation, "linear_output": linear_output}
    fit = untrained("kind ~ log(a) + f", frame, **options, exclude=2)
    onnx.checker.check_model(fit.to_onnx(tmp_path / "net.onnx"), full_check=True)
    session = onnxruntime.InferenceSession(tmp_path / "net.onnx")
    inputs = np.vstack([fit.covariate, 1000 * fit.covariate])
    (outputs,) = session.run(["outputs"], {"inputs": inputs})
    expected = fit.runs[0].network.predict(fit.runs[0].flat_weights, inputs)[0]
    np.testing.assert_allclose(outputs, expected, rtol=1e-10, atol=1e-13)
    metadata = session.get_modelmeta().custom_metadata_map
    assert json.loads(metadata["input_names"]) == ["log(a)", "fv", "fw"]


def test_a_custom_activation_is_refused(untrained, frame):
    with pytest.raises(ValueError, match="custom 'act_fct'"):
        untrained("y ~ a", frame, act_fct=(np.sin, np.cos)).to_onnx()
