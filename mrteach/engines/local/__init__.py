"""The local engine: Hadoop's rules, the user's real scripts, and every core of this machine."""
