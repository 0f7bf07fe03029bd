"""The Hadoop engine: the same job on HDFS and YARN, in Docker or on the user's own cluster."""
