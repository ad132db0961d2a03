# What the health checks say, and a database server's refusals.
"the disk of {@database} is full; free some space": "{@database}所在的磁盘已满；请释放空间"
"writes to {@database} are blocked; end the program or session that has locked it, or check its disk":
  "{@database}的写入被阻塞；请结束锁住它的程序或会话，或检查其磁盘"
"{@database} is read-only; make it writable, or point its DSN at the primary":
  "{@database}处于只读状态；请恢复写入，或把其 DSN 指向主库"
"{@database} denies Fitledger access; check the DSN's user and password, and the user's grants":
  "{@database}拒绝 Fitledger 访问；请检查 DSN 中的用户名、密码以及该用户的权限"
"{@database} has the encoding {encoding}; create it with `CREATE DATABASE name ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0`":
  "{@database}的编码是 {encoding}；请用 `CREATE DATABASE name ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0` 创建"
"the server's disk is almost full; free some space": "服务器的磁盘即将写满；请释放空间"
