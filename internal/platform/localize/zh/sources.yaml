# A database that is damaged, missing or older than its peers.
"{@database} is damaged": "{@database}已损坏"
"{@database} is damaged, and takes no writes; stop the server, and run `fitledger restore`":
  "{@database}已损坏，不再接受写入；请停止服务器，然后运行 `fitledger restore`"
"{@database} has lost a file": "{@database}的文件已丢失"
"{@database} has lost a file, and takes no writes; stop the server, and put the file back or run `fitledger restore`":
  "{@database}的文件已丢失，不再接受写入；请停止服务器，然后放回该文件或运行 `fitledger restore`"
"{@database} has lost its write-ahead log, and takes no writes; restart the server": "{@database}的预写日志已丢失，不再接受写入；请重启服务器"
"{@database} is older than the other databases; put back its newest copy, or stop every server and run `fitledger accept-loss`":
  "{@database}比其他数据库旧；请放回它最新的副本，或停止所有服务器后运行 `fitledger accept-loss`"
"{@database} and the catalog are from different sides of a move of buckets; restore both from the same backup":
  "{@database}与目录数据库分别来自一次数据迁移的前后；请从同一份备份恢复两者"
"a server is writing to the catalog; stop every server": "有服务器正在写入目录数据库；请停止所有服务器"
"no shard has answered since the server started, so no new id can be given out": "服务器启动后还没有任何分片响应，因此暂时无法分配新的编号"
