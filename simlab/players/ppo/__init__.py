"""The learner of plain games: a policy and value network, trained by PPO in self-play."""
