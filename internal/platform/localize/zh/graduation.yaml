'campaign {campaign_id} is a spot check or is hidden, so it does not count toward graduation': "批次 {campaign_id} 是抽查或已隐藏，不计入毕业成绩"
