"""The rule learner beside the paper, a small tree and RIPPER."""
