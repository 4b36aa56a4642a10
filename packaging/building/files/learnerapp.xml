<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-learner-session">
    <comment>Learner session</comment>
    <comment xml:lang="zh_CN">Learner 会话</comment>
    <icon name="learnerapp"/>
    <glob pattern="*.lsession"/>
  </mime-type>
  <mime-type type="application/x-learner-model">
    <comment>Learner model</comment>
    <comment xml:lang="zh_CN">Learner 模型</comment>
    <icon name="learnerapp"/>
    <glob pattern="*.lmodel"/>
  </mime-type>
</mime-info>
