"""Logs a study and its trials to MLflow, wherever MLFLOW_TRACKING_URI points."""

import random
import statistics

import leanwatt as lw
import leanwatt.mlflow

generator = random.Random(0)
series = [day % 50 + generator.gauss(0, 5) for day in range(2000)]


def forecast_error(trial: lw.Trial) -> float:
    """Of forecasting each day by the mean of the days before it."""
    days = range(100, len(series))
    forecasts = (statistics.fmean(series[day - trial.params["window"] : day]) for day in days)
    return statistics.fmean(abs(series[day] - f) for day, f in zip(days, forecasts, strict=True))


result = lw.tune(forecast_error, {"window": lw.Int(1, 100)}, trials=8, direction="minimize")
print("MLflow's run is", leanwatt.mlflow.log(result))
