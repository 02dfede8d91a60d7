CREATE EXTERNAL TABLE `lake_test_finance`.`Ledger` (account INT, amount DOUBLE)
CLUSTERED BY (account) INTO 4 BUCKETS
STORED AS ORC;
