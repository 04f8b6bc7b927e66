"""A league's schedule and standings. Members are numbers from 0 here, called slots."""
