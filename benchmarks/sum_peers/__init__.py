"""The parts of sum_against_peers.py: its problems, the peers, and the processes that run them."""
