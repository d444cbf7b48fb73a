from importlib.resources import files

import pytest


def test_arrays_need_nothing_but_numpy_and_plain_formulas_only_pandas(run_python):
    script = """
        import sys
        import neuralnet_py

        def show():
            heavy = "pandas formulaic scipy sklearn matplotlib tqdm joblib onnx rpy2".split()
            print([name for name in heavy if name in sys.modules])

        neuralnet_py.train([0, 1], [0, 1], seed=1).predict([0.5])
        show()
        neuralnet_py.neuralnet("y ~ log(x)", {"x": [1, 2], "y": [0, 1]}, seed=1)
        show()
    """
    assert run_python(script) == "[]\n['pandas']\n"


@pytest.mark.parametrize(
    ("module", "extra", "use"),
    [
        ("matplotlib", "plot", "fit().plot()"),
        ("onnx", "onnx", "fit().to_onnx()"),
        ("tqdm", "progress", "fit(progress=True)"),
        ("joblib", "parallel", "fit(n_jobs=2)"),
        ("sklearn", "sklearn", "import neuralnet_py.sklearn"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(run_python, module, extra, use):
    script = f"""
        import functools, sys
        sys.modules[{module!r}] = None
        from neuralnet_py import train
        fit = functools.partial(train, [0, 1], [0, 1], seed=1)
        try:
            {use}
        except ImportError as error:
            print(error)
    """
    assert f'pip install "neuralnet-py[{extra}]"' in run_python(script)


def test_the_package_is_marked_as_typed():
    assert files("neuralnet_py").joinpath("py.typed").is_file()
