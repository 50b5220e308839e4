"""The whole job on the 102 London faces: create, 20 replayed raters over HTTP, Celery, export."""

import argparse

import numpy as np

from benchmarks.deployments import DEPLOYMENTS, serving
from tests.harness.london import London, shared_data_folder
from tests.harness.studies import assert_whole


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="20 studies on each deployment instead of 5")
    count = 20 if parser.parse_args().full else 5
    london = London(shared_data_folder())
    print("| Deployment | Studies | Batches, mean | Correlation with the truth, mean | Lowest | Highest |")
    print("| --- " * 6 + "|")
    for number, deployment in enumerate(DEPLOYMENTS):
        batches, correlations = [], []
        with serving(deployment) as site:
            for seed in range(number * count, (number + 1) * count):
                raters, export = london.run_study(site, seed)
                assert_whole(export, raters, quota=15)
                batches.append(sum(len(rater.acknowledged) for rater in raters))
                correlations.append(london.correlation(export))
        spread = f"{np.mean(correlations):.3f} | {min(correlations):.3f} | {max(correlations):.3f}"
        print(f"| {deployment} | {count} | {np.mean(batches):.1f} | {spread} |", flush=True)


if __name__ == "__main__":
    main()
