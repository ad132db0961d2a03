# Passwords.
"too many people are signing in; try again in a moment": "登录的人太多，请稍后重试"
"must have at least {min} characters; a few words make a good password": "至少需要 {min} 个字符；几个词连在一起就是好密码"
"may have at most {limit} characters": "最多 {limit} 个字符"
"is too easy to guess; avoid your login, common passwords, sequences and repetition":
  "太容易被猜到；请不要使用账号、常见密码、连续或重复的字符"
