# Reports.
"completion counts whole scorecards, so it cannot be grouped by item": "完成情况按整份成绩单统计，不能按项目分组"
'"{item}" is not the code of an item in any standard': "“{item}”不是任何评分标准中的项目代码"
"schools cannot be ranked by one class": "不能按单个班级给学校排名"
"{diagnostic}; filter the report, or export it as CSV": "报表超出了工作表的行数上限；请筛选报表，或导出为 CSV"
"the snapshot that this report began with has been replaced; start again from the first page": "报表数据已更新，请从第一页重新开始"
"ClickHouse has lost scorecards of campaign {campaign_id}; it is being refilled, and the report will then return":
  "ClickHouse 丢失了批次 {campaign_id} 的成绩单；正在自动补齐，完成后报表即可恢复"
"ClickHouse has lost data; reports return once it has been refilled":
  "ClickHouse 丢失了数据；补齐后报表即可恢复"
"you already have {limit} reports in progress; try again when one has finished":
  "您已有 {limit} 份报表正在生成；请等其中一份完成后再试"
"the server is busy with other reports; try again shortly":
  "服务器正忙于生成其他报表；请稍后再试"
"a trend can hold at most {limit} campaigns": "趋势最多包含 {limit} 个批次"
"{value} is not a period": "{value} 不是有效的时间周期"
"{value} is not a metric": "{value} 不是有效的指标"
"{value} is not a dimension": "{value} 不是有效的分组维度"
"one of report, completion, ranking, trend and summary is required":
  "必须指定 report、completion、ranking、trend 和 summary 中的一项"
"the report database is unavailable": "报表数据库暂时无法访问"
"the report database denies Fitledger access; check the DSN's user and password, and the user's grants":
  "报表数据库拒绝 Fitledger 访问；请检查 DSN 中的用户名、密码以及该用户的权限"
"ClickHouse no longer holds the report's snapshot": "ClickHouse 中已没有该报表的快照"
"the bucket no longer holds the report's snapshot": "对象存储中已没有该报表的快照"
"ClickHouse no longer holds the whole of this report's snapshot; it is being rebuilt, so try again shortly":
  "ClickHouse 中该报表的快照不完整，正在重建，请稍后重试"
"a shard is unavailable, so the report's cutoff cannot advance": "有分片无法访问，报表暂时无法更新"
"a summary's rows must be subregions, schools, grades or classes": "汇总表只能按下级区域、学校、年级或班级分行"
"a summary by class needs a single school": "按班级汇总时必须指定一所学校"
"a summary can have at most {limit} rows; choose a smaller region, or group by subregion": "汇总表最多 {limit} 行；请选择更小的区域，或按下级区域汇总"
'is not in the region "{region}"': "不在区域“{region}”内"
