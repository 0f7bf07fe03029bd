"""The rarer parts of Hadoop. Each is imported only by a job that names its class."""
