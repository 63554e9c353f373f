"""Scores a guess together with the next one, which the agent must also make without knowing the completion."""

from collections import Counter
from collections.abc import Sequence

from planner.play.explorer.trials import CompletionTrial, Plan

_MOST_SEQUELS = 6


def two_step_score(plan: Plan, trials: Sequence[CompletionTrial]) -> float:
    """The mean score, if all completions in which a plan opens no way on must share one next guess."""
    verdicts = {trial: trial.verdict(plan) for trial in trials}
    undecided = {trial: verdict.score for trial, verdict in verdicts.items() if verdict.sequel}
    sequels = Counter(verdict.sequel for verdict in verdicts.values() if verdict.sequel)
    least_loss = sum(undecided.values())
    for sequel, _ in sequels.most_common(_MOST_SEQUELS):
        loss = 0.0
        for trial, score in undecided.items():
            if verdicts[trial].sequel != sequel:
                loss += max(0, score - trial.score(plan + sequel))
            if loss >= least_loss:
                break
        least_loss = min(least_loss, loss)
    return (sum(verdict.score for verdict in verdicts.values()) - least_loss) / len(trials)
