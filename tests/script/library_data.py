"""Data in the formats of the usual libraries."""

import h5py
import numpy as np
import pandas as pd
import polars as pl
import scipy.io
import scipy.sparse

from tests.support.course import words


def save(path, number):
    path.parent.mkdir(parents=True, exist_ok=True)
    frame = pd.DataFrame({"x": [number]})
    match path.suffix:
        case ".csv":
            frame.to_csv(path, index=False)
        case ".xlsx":
            frame.to_excel(path, index=False)
        case ".parquet":
            frame.to_parquet(path)
        case ".feather":
            frame.to_feather(path)
        case ".mat":
            scipy.io.savemat(path, {"x": number})
        case ".mtx":
            scipy.io.mmwrite(path, scipy.sparse.coo_array([[number]]))
        case ".h5":
            with h5py.File(path, "w") as file:
                file["x"] = np.array([number])
        case ".bin":
            pl.DataFrame({"x": [number]}).serialize(path)
        case ".py":
            path.write_text(f"x = {number}")
        case _:
            path.write_text(str(number))


def shown(course):
    return words(course.slides()[0].select_one(".body")).split()[1:]
