# Databases, shards, reconciliation and the analytics cluster.
"{@database} is unavailable": "{@database}暂时无法访问"
"the disk of {@database} is full": "{@database}所在的磁盘已满"
"the disk for temporary files is full": "存放临时文件的磁盘已满"
"{@database} refused a value": "{@database}拒绝了一个值"
"the catalog": "目录数据库"
"no answer in {timeout}": "在 {timeout} 内没有响应"
"it refuses Fitledger's queries; its tables or the right to use them may be gone":
  "它拒绝了 Fitledger 的查询；数据表或其使用权限可能已不存在"
"its rows cannot be counted; the server's log has the cause": "无法统计其行数，原因见服务器日志"
"{@database} was lost or damaged, and is refilling from the shards": "{@database}已丢失或损坏，正在从分片重新填充"
"the tables of {@database} are lost or damaged, and will be refilled; if this lasts, the server's log says why":
  "{@database}的数据表已丢失或损坏，将重新填充；如果一直如此，原因见服务器日志"
"the database of {@database} does not exist; create an empty one, which then refills itself":
  "{@database}的数据库不存在；请创建一个空数据库，它会自动重新填充"
"ClickHouse refused a scorecard": "ClickHouse 拒绝了一份成绩单"
"scorecard {scorecard_id} at revision {revision} is impossible":
  "成绩单 {scorecard_id} 的修订号 {revision} 无效"
"scorecard {scorecard_id} has the impossible date {date}": "成绩单 {scorecard_id} 的日期 {date} 无效"
"must name one server, as in clickhouse://user:password@host:9000":
  "必须指定一台服务器，例如 clickhouse://user:password@host:9000"
"ClickHouse holds a scorecard of student {student_id} that has no tombstone yet":
  "ClickHouse 中学生 {student_id} 的一份成绩单还没有删除标记"
"the ClickHouse schema is version {version}, and this release knows only up to {known_version}; run a newer Fitledger":
  "ClickHouse 的表结构版本是 {version}，而本程序最高支持 {known_version}；请升级 Fitledger"
"the {@destination} did not take a tombstone; reconcile campaign {campaign_id} with repair, then erase again":
  "{@destination}未接受删除标记；请核对并修复批次 {campaign_id}，然后重新清除"
"must be 1 to 64 letters, digits, hyphens and underscores": "必须由 1 到 64 个字母、数字、连字符和下划线组成"
"must be up to 64 letters, digits, hyphens and underscores": "必须由最多 64 个字母、数字、连字符和下划线组成"
"a cluster has at most {limit} nodes": "集群最多有 {limit} 个节点"
"cannot write to {url}: {diagnostic}": "无法写入 {url}"
"cannot use the server at {address}: {diagnostic}": "无法使用位于 {address} 的服务器"
"the cluster has {count} shards, which are numbered from 0": "集群有 {count} 个分片，从 0 开始编号"
"must be LZ4 or ZSTD": "必须是 LZ4 或 ZSTD"
"there is no recent schema job {job_id}": "最近没有表结构任务 {job_id}"
'the cluster has no node "{node}"': "集群中没有节点“{node}”"
'the cluster already has a node "{node}"': "集群中已有节点“{node}”"
"a later release has changed the analytics cluster; run a newer Fitledger": "分析集群已被更新的版本修改；请升级 Fitledger"
"this deployment has no analytics cluster; set cluster.storage in its configuration":
  "此部署没有分析集群；请在配置中设置 cluster.storage"
"schema job {job_id} has ended": "表结构任务 {job_id} 已结束"
"schema job {job_id} has not ended": "表结构任务 {job_id} 尚未结束"
"no schema job is under way": "没有正在进行的表结构任务"
"the tables of schema job {job_id} are not whole": "表结构任务 {job_id} 的数据表尚不完整"
"the cluster's bucket is unavailable": "集群的对象存储暂时无法访问"
"node {node} is leaving": "节点 {node} 正在退出"
"{node} is the last node; add another first": "{node} 是最后一个节点；请先添加其他节点"
"node {node} still writes a shard": "节点 {node} 仍在写入分片"
"prefix {prefix} is no longer live": "前缀 {prefix} 已停用"
"node {node} has not been asked to release prefix {prefix}": "尚未要求节点 {node} 释放前缀 {prefix}"
"prefix {prefix} needs no more filling": "前缀 {prefix} 无需继续填充"
"the analytics cluster is filling a table": "分析集群正在填充数据表"
"no node of the analytics cluster can read its bucket": "分析集群的所有节点都无法读取对象存储"
"the analytics cluster has no node; add one with `fitledger cluster add-node`":
  "分析集群没有节点；请用 `fitledger cluster add-node` 添加"
"the analytics cluster is making its first tables; see `fitledger cluster list`":
  "分析集群正在创建首批数据表；进度见 `fitledger cluster list`"
"analytics shard {shard} is changing its writer": "分析分片 {shard} 正在更换写入节点"
"analytics shard {shard} has changed its writer": "分析分片 {shard} 已更换写入节点"
"analytics shard {shard} is being refilled": "分析分片 {shard} 正在重新填充"
"it was cancelled by {actor}": "已被 {actor} 取消"
"node {node} cannot create {table}: {diagnostic}": "节点 {node} 无法创建 {table}"
"it lacks {tables}": "缺少 {tables}"
"is not a reconciliation": "不是核对任务"
"the campaign could not be compared: {@cause}": "无法核对该批次：{@cause}"
"the campaign's pending events got no further in {timeout}, so they cannot be told from differences; see `fitledger status`":
  "该批次的待同步事件在 {timeout} 内没有进展，无法与真正的差异区分；请查看 `fitledger status`"
"is needed with an event's id": "指定事件编号时必须填写"
"shard {shard} has no such parked event {event_id}": "分片 {shard} 没有搁置的事件 {event_id}"
"{@database} has no parked event {event_id}": "{@database}没有搁置的事件 {event_id}"
'there is no shard "{shard}"': "分片“{shard}”不存在"
'there is no shard "{shard}"; see `fitledger shard list`':
  "分片“{shard}”不存在；请查看 `fitledger shard list`"
"{value} is not a destination": "{value} 不是有效的同步目标"
"a shard holds a scorecard of campaign {campaign_id} that cannot be read; restore that shard from a backup":
  "某个分片中批次 {campaign_id} 的一份成绩单无法读取；请从备份恢复该分片"
"the shard map has changed": "分片映射已改变"
'"{shard}" follows a newer shard map than the catalog has; restore both from the same backup':
  "“{shard}”使用的分片映射比目录数据库中的更新；请从同一份备份恢复两者"
'"{shard}" is the last of its tier; add another before draining it': "“{shard}”是所在层的最后一个分片；请先添加其他分片再迁出"
'"{shard}" owns nothing now, but has parked events; replay them, and it is retired':
  "“{shard}”的数据已迁出，但仍有搁置的事件；重新投递后即可停用"
'"{shard}" owns nothing now, but has events to deliver; `fitledger status` shows where to':
  "“{shard}”的数据已迁出，但仍有待投递的事件；目标见 `fitledger status`"
"there are not {wanted} view shards, but {count}; add more first":
  "视图分片只有 {count} 个，不足 {wanted} 个；请先添加"
"at most {limit} campaigns can be spread; put an old one back on one view shard":
  "最多分散存放 {limit} 个批次；请先把一个旧批次收回到单个视图分片"
"is not a tier": "不是有效的层"
"a SQLite file needs an absolute path": "SQLite 文件必须使用绝对路径"
"another shard was added meanwhile; empty the database, and try again": "期间添加了另一个分片；请清空该数据库后重试"
'the name "{shard}" is taken, by a present or a former shard': "名称“{shard}”已被现有或曾有的分片使用"
"a deployment can have at most {limit} shards and {view_limit} view shards":
  "一个部署最多有 {limit} 个分片和 {view_limit} 个视图分片"
"cannot create the tables: {diagnostic}": "无法创建数据表"
"a deployment can hold at most {limit} {@records}": "一个部署最多容纳 {limit} 个{@records}"
"this catalog has moved to another database; set `catalog` to the new DSN":
  "目录数据库已迁移；请把 `catalog` 设为新的 DSN"
"the catalog's move was interrupted; run `fitledger catalog move` again":
  "目录数据库的迁移被中断；请重新运行 `fitledger catalog move`"
"server {server} is using the catalog; stop every server, and let the leases of any that was killed run out":
  "服务器 {server} 正在使用目录数据库；请停止所有服务器，并等待被强制终止的服务器的租约到期"
"cannot use {location}: {diagnostic}": "无法使用 {location}"
"{location} is not empty: {@contents}": "{location} 不是空的：{@contents}"
"the record is moving to another shard": "该记录正在迁往另一个分片"
"the move was overtaken by a newer shard map, and starts again": "分片映射已更新，迁移将重新开始"
"the DSN of {@database} points at {@found}": "{@database}的 DSN 指向了{@found}"
"an empty database": "一个空数据库"
"a database of another deployment": "另一个部署的数据库"
"the database of another {@role}": "另一个{@role}的数据库"
"{@database} never received buckets that the catalog says it owns; restore both from the same backup":
  "{@database}从未收到目录数据库中记在它名下的数据；请从同一份备份恢复两者"
"{@database} has schema version {version}, but this build knows only {known_version}; run a newer Fitledger":
  "{@database}的表结构版本是 {version}，而本程序最高支持 {known_version}；请升级 Fitledger"
"it has held this catalog": "它曾存放过此目录数据库"
"it has a table {table}": "其中有数据表 {table}"
"it belongs to another deployment": "它属于另一个部署"
"the new database": "新数据库"
