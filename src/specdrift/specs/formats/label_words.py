"""The phrases of `labels`, by the reason that they give. A comma or a line ends each.

A key such as "background/summary" also names a topic, which `topics` treats in its own way.
The phrases are in English, Spanish, Portuguese, French, German, Russian, Chinese, Japanese
and Korean.
"""

# Nothing under these binds.
FIRM = {
    "deferred": """
        deferred, postponed, future, later, post mvp, post launch, post v1, after mvp, after launch
        beyond mvp, beyond v1, after v1, planned for, planned features, planned enhancements
        planned improvements, planned work, potential enhancements, possible enhancements
        possible extensions, potential improvements, parking lot, icebox, someday, wish list ideas
        not scheduled, not implemented yet, maybe later, someday maybe, stretch goals, not now
        not yet, shelved, follow up work, v next, futuro, aplazado, pospuesto, diferido, postergado
        más adelante, adiado, pós mvp, futur, reporté à, exigences reportées, différé, plus tard
        ultérieur, à venir, zukünftig, künftig, zukunft, zurückgestellt, später, ausblick, vertagt
        будущее, будущих, будущем, отложено, отложенные, позже, дальнейшее развитие, 未来, 未來
        将来, 將來, 后续工作, 后续扩展, 后续优化, 暂缓, 暫緩, 推迟, 延后, 远期, 今後, 先送り, 見送り
        次期, 拡張予定, 향후, 추후, 차기, 미래""",
    "out of scope": """
        not included in this, out of scope, outside scope, outside of scope, not covered
        beyond scope, not in scope, does not cover, non goals, non requirements, non objectives
        anti goals, non scope, no gos, descoped, wont have, wont do, wont fix, wont build
        wont implement, will not have, not doing, not building, not in mvp, not in v1
        not in this release, not in this version, not part of this, scope exclusions
        explicitly excluded, excluded features, excluded from this, anti features, fuera de alcance
        fuera del alcance, no objetivos, fora de escopo, fora do escopo, fora do âmbito
        não objetivos, hors périmètre, hors du périmètre, hors champ, hors scope, hors de portée
        hors portée, non objectifs, nicht ziele, nicht im umfang, nicht im scope
        außerhalb des umfangs, außerhalb des geltungsbereichs, abgrenzung, abgrenzungskriterien
        вне рамок, за рамками, вне области, вне скоупа, не входит в, не цели, 非目标, 非目標, 范围外
        範圍外, 范围之外, 不在范围, 不在範圍, 超出范围, 非范围, 不做, 不在本期范围, 対象外
        スコープ外, 範囲外, やらないこと, 범위 외, 범위 밖, 범위 제외, 제외 범위, 비목표, 제외 사항
        out of boundary, fuera del mvp, fora do mvp, hors mvp, nicht im mvp""",
    "withdrawn": """
        withdrawn, deprecated, obsolete, obsoleted, superseded, retired, no longer required
        no longer applicable, no longer needed, no longer applies, removed requirements
        deleted requirements, dropped requirements, replaced requirements, rejected requirements
        cancelled requirements, canceled requirements, reserved requirements, moved requirements
        merged requirements, inactive requirements, archived requirements, removed features
        dropped features, rejected features, abandoned features, obsoleto, retirado, derogado
        en desuso, requisitos eliminados, requisitos descartados, descontinuado, depreciado
        revogado, requisitos removidos, obsolète, déprécié, caduc, exigences supprimées
        exigences retirées, exigences abandonnées, veraltet, zurückgezogen, entfallen, entfällt
        gestrichen, устарело, устаревшие, отозвано, отменённые требования, 废弃, 廢棄, 弃用, 棄用
        作废, 废止, 廃止, 非推奨, 폐기, 폐지, 사용 중단""",
    "not normative": """
        non normative, not normative, informative, no normativo, não normativo, non normatif
        nicht normativ, ненормативный, 非规范性, 非規範, 비규범""",
    "open question": """
        open questions, open issues, resolved issues, unresolved questions, outstanding questions
        open points, open decisions, needs clarification, preguntas abiertas, cuestiones abiertas
        questões em aberto, perguntas em aberto, questions ouvertes, offene fragen, offene punkte
        открытые вопросы, 待确认问题, 待定问题, 开放问题, 待解决问题, 未決事項, 未解決事項
        미결 사항, 미해결 질문, decisions needed, pending decisions, 待定决策, 待确认事项""",
    "clarification": "clarifications, resolved clarifications, resolved questions",
    "notes": "dev notes",
    "alternative": """
        alternatives, considered options, options considered, rejected ideas, rejected options
        rejected approaches, pros and cons, alternativen, альтернативы, 备选方案, 替代方案, 代替案
        대안""",
    "reference": """
        table of contents, traceability, further reading, índice, sumário
        table des matières, inhaltsverzeichnis, содержание, оглавление, trazabilidad
        rastreabilidade, traçabilité, 目录, 目次, 목차, 参考资料, 参考資料, 참고 자료""",
    "reference/citations": """
        references, bibliography, referencias, referências, références, referenzen, 参考文献""",
    "history/changelog": """
        changelog, change log, revision history, version history, change history
        document history""",
    "log": """
        dev agent record, agent record, agent model used, debug log references, completion notes
        qa results, senior developer review, review follow ups, execution flow, execution status""",
    "task": "tasks subtasks, tasks and subtasks, tarefas subtarefas, tareas subtareas",
    "sign-off": """
        review acceptance checklist, review and acceptance checklist, requirement completeness
        specification quality checklist, requirements quality checklist""",
}

# These bind nobody, unless the section has requirements that are written as such.
USUAL = {
    "deferred": """
        roadmap, nice to have, funcionalidades posteriores, hoja de ruta, feuille de route, 路线图
        ロードマップ, 로드맵""",
    "out of scope/absent": "unsupported, 未対応, 非対応",
    "background": """
        background, motivation, rationale, problem statement, problem description, pain points
        current situation, current state analysis, root cause, root cause analysis, research notes
        research summary, project classification, conclusion, design rationale, trade offs, why
        why it matters, why this matters, prior art, decision drivers, lessons learned, core value
        user value, value proposition, business context, business goals, business objectives
        business value, business case, business impact, market opportunity, market analysis
        project analysis, impact assessment, impact analysis
        competitive landscape, competitive advantage, target market, go to market, business model
        intended audience, primary users, user characteristics, user classes and characteristics
        document conventions, existing system context, current system state
        competitive analysis, personas, user personas, target audience, target users, stakeholders
        human actors, system actors, about this document, antecedentes, motivación, justificación
        motivação, justificativa, público alvo, raison dêtre, hintergrund, begründung, zielgruppe
        ausgangslage, предпосылки, предыстория, обоснование, мотивация, 背景, 动机, 動機, 目标用户
        竞品分析, 市场分析, 商业模式, 核心竞争力, 产品定位, 目標用戶, 対象ユーザー
        ターゲットユーザー, 타겟 사용자, 대상 사용자, 비즈니스 모델, 문제 정의
        existing architecture analysis, ペルソナ, 페르소나, 핵심 가치, 核心价值, 核心價值
        用户画像, 问题定义, 問題定義, 問題陳述, 问题陈述, 배경
        competitor analysis, descripción del problema, planteamiento del problema, problématique
        descrição do problema, problemstellung, público objetivo, public cible""",
    "background/introduction": """
        introduction, intro, purpose, introducción, propósito, introdução, einleitung, einführung
        zweck, введение, назначение, 目的, 简介, 簡介, 引言, 前言, はじめに, 목적, 소개, 서론""",
    "background/summary": """
        executive summary, vision, resumen ejecutivo, 执行摘要, 執行摘要, 愿景, 願景, ビジョン
        エグゼクティブサマリー, 비전""",
    "background/assumption": """
        assumptions, supuestos, premissas, hypothèses, annahmen, допущения, 假设, 假設""",
    "risk": """
        risks, mitigations, risk assessment, risk analysis, risk register, known issues, known gaps
        technical debt, riesgos, mitigación, mitigaciones, riscos, mitigação, mitigações, risques
        atténuation, risiken, gegenmaßnahmen, риски, 风险, 風險, リスク, 軽減策, 위험, 리스크""",
    "metric": """
        user success, business success, business outcomes, success metrics, success measures
        success indicators, measures of success, measuring success, measurable outcomes, kpis
        key performance indicators, okrs, north star, business metrics, métricas de éxito
        métricas de sucesso, indicadores de éxito, indicadores de sucesso, indicateurs de succès
        indicateurs de réussite, métriques de succès, erfolgskennzahlen, erfolgsmetriken
        erfolgsmessung, метрики успеха, показатели успеха, 成功指标, 成功指標, 성공 지표
        关键指标, 關鍵指標, 핵심 지표""",
    "sign-off": """
        checklist results report, content quality, feature readiness, sign off, approvers
        approved by, reviewers, document approval, stakeholder approval, definition of done
        definition of ready, checklist results, 签字, 签署, 承認者, 승인자""",
    "task/task list": "subtasks, cronograma",
    "task": """
        epic list, implementation tasks, implementation plan, implementation checklist
        task breakdown, action items, next steps, rollout plan, implementation phases
        project timeline, delivery timeline, development timeline, development plan, release plan
        development phases, rollback plan, next actions, deployment checklist, verification steps
        architect prompt, ux expert prompt, story manager handoff, 部署清单, 移行計画
        cost estimate, 成本估算
        launch plan, 发布计划, 上线计划, 開発計画, リリース計画, 개발 계획, 출시 계획
        implementation order, implementation timeline, test fixtures, test data, mock data
        testing standards, commit message conventions, próximos pasos, plan de implementación
        próximos passos, plano de implementação, prochaines étapes, nächste schritte, umsetzungsplan
        следующие шаги, план работ, 实施计划, 开发计划, 下一步, 実装計画, 次のステップ, 구현 계획
        다음 단계, 实现计划""",
    "task/tests": """
        test plan, test strategy, testing strategy, testing approach, unit tests, unit testing
        integration tests, integration testing, estrategia de pruebas, estratégia de testes
        stratégie de test, teststrategie, стратегия тестирования, 测试策略, 測試策略, テスト戦略
        テスト方針, 테스트 전략""",
    "log": """
        handoff hints, handoff notes, implementation evidence, investigation summary
        developer notes, agent notes, agent log, work log, progress log, progress notes
        implementation log, development log, decision log, session notes, review notes, qa notes
        files changed, files modified, files created, modified files, affected files, test results
        implementation status, implementation summary, notas de desarrollo, notas de desenvolvimento
        journal de développement, arbeitsprotokoll, журнал работ, 开发记录, 开发日志, 実装メモ
        作業ログ, 作業記録, 작업 기록, 개발 노트, 实现状态, 実装状況""",
    "history/changelog": """
        historial de cambios, historial de revisiones, histórico de alterações
        histórico de revisões, historique des modifications, historique des révisions
        historique des versions, historial de versiones, histórico de versões, versionshistorie
        änderungshistorie, änderungsverlauf, история изменений, 变更记录, 修订记录, 修订历史
        变更历史, 变更日志, 変更履歴, 改訂履歴, 변경 이력, log de alterações""",
    "reference": """
        related, related docs, coverage map, fr coverage map, acknowledgments, acknowledgements
        see also, related documents, related specs, related work, related issues, related links
        related requirements, authors, document information, document control, related files
        documentation index, related documentation, 扩展阅读, 相关文档, 関連ドキュメント""",
}

# These also name features and states, so they need a second sign.
DOUBTFUL = {
    "withdrawn": """
        removed, deleted, dropped, replaced, rejected, cancelled, canceled, inactive, abandoned
        eliminado, descartado, rechazado, cancelado, inactivo, reemplazado, removido, rejeitado
        inativo, substituído, supprimé, retiré, abandonné, rejeté, annulé, inactif, remplacé
        entfernt, verworfen, abgelehnt, inaktiv, ersetzt, удалено, отменено, отклонено, неактивно
        删除, 刪除, 移除, 取消, 停用, 削除, 却下, 無効, 삭제, 취소, 비활성""",
    "deferred": """
        backlog, on hold, parked, unscheduled, reporté, verschoben, 延期, 搁置, 保留, 보류, 연기
        wish list, lista de deseos, lista de desejos, wunschliste""",
    "out of scope": "excluded, exclusions",
    "reference": "contents",
    "background": """
        context, problem, story, user story, benefits, impact, contexto, contexte, kontext
        контекст""",
    "background/summary": """
        overview, summary, goals, objectives, resumen, objetivo, objetivos, visión general, resumo
        descripción general, visão geral, objectif, objectifs, résumé, vue densemble, überblick
        übersicht, ziel, ziele, zusammenfassung, обзор, цель, цели, 概述, 概要, 目标, 目標, 개요
        목표""",
    "metric": """
        metrics, success criteria, métricas, métriques, indicateurs, kennzahlen, metriken, 成功基準
        成功标准, 成功標準, метрики, 指标, 指標, 지표""",
    "sign-off": """
        approval, signatures, aprobación, aprobaciones, firmas, aprovação, aprovações, assinaturas
        approbation, freigabe, genehmigung, unterschriften, согласование, утверждение, подписи, 审批
        批准, 承認, 승인, 결재""",
    "task/task list": """
        tasks, todo, checklist, milestones, timeline, tareas, tarefas, tâches, aufgaben, задачи
        スケジュール, 일정, マイルストーン, 任务, 任務, 里程碑, タスク, 작업 목록, 태스크, 할 일""",
    "task/tests": "testing",
    "log": "file list, debug log",
    "log/status": "status, progress, estado, statut, статус, 状态, ステータス, 상태",
    # A label with one of these covers what is required, too.
    "requirements": "in scope, current, must have, constraints, compatibility",
}

# These mean something only together, as in "not" with "included", or "next" with "stage".
PARTS = {
    "not": """
        not, not yet, no, no longer, does not, wont, não, non, ne, nicht, nicht mehr, noch nicht
        ya no, aún no, ainda não, не, 不, 未, 不再, 尚未, 非, 미, 불""",
    "not, after": "pas, ない, しない, されない, 外, 안 함, 하지 않음, 되지 않음",
    "included": """
        include, included, including, implemented, built, committed, incluye, incluido, incluído
        inclui, implementado, contemplado, inclus, comprend, implémenté, enthalten, umgesetzt
        implementiert, входит, включено, реализовано, 包含, 包括, 实现, 實現, 纳入, 含ま, 含め, 実装
        포함, 구현""",
    "planned": "planned, scheduled, previsto, planeado, planejado, prévu, geplant, планируется",
    "supported": """
        supported, soportado, suportado, pris en charge, unterstützt, поддерживается, 支持, 支援
        対応, サポート, 지원""",
    "next": """
        next, upcoming, próximo, siguiente, posterior, prochain, nächste, следующая, следующие
        后续, 後續, 下一, 下个, 二期, 三期, 次, 다음""",
    "cut": "cut from, dropped from, removed from, excluded from, left out of",
    # Alone, these are neutral.
    "stage": """
        release, version, v, phase, iteration, milestone, sprint, mvp, scope, versión, versiones
        fase, versão, versões, ausbaustufe, версия, версий, релиз, 本期, 本次, 暂, 版本, 迭代, 规划
        規劃, 计划, 計畫, バージョン, リリース, フェーズ, 버전""",
}

NEUTRAL = """
    产品, 核心, 业务, 主要, プロジェクト, 프로젝트, an, and, or, of, for, to, in, into, from, by
    until, with, this, these, that, following, is, are, be, was, were, has, have, been, will, we
    our, what, whats, it, all, other, only, now, yet, as, below, here, explicit, explicitly
    intentionally, deliberately, currently, possible, potential, known, key, main, additional
    considered, proposed, technical, product, project, functional, requirements, features, items
    things, work, ideas, enhancements, improvements, extensions, considerations, directions, plans
    capabilities, possibilities, opportunities, stories, section, appendix, annex, spec
    specification, document, notes, list, matrix, normative, decisions, immediate, additions
    guidelines, 追加, 專案, ai, development, expansion, evolution, initial, estimated, high level
    suggested, recommended, 建议, 建議, 方向, consider, 製品, 產品, 제품, プロダクト, 可选, 可選, el
    la, los, las, de, del, para, en, una, un, esta, este, estos, requisitos, requerimientos
    funcionalidades, mejoras, trabajo, consideraciones, sección, os, do, da, dos, das, uma, em
    melhorias, trabalho, considerações, seção, le, les, des, du, et, à, une, pour, cette, ces, est
    sont, exigences, fonctionnalités, évolutions, améliorations, travaux, envisagé, der, die, und
    für, auf, eine, diese, ist, sind, anforderungen, funktionen, erweiterungen, verbesserungen
    arbeiten, abschnitt, betrachtete, и, в, на, для, до, требования, функции, возможности, улучшения
    планы, проекта, раздел, этот, 已, 的, 与, 與, 和, 及, 内, 內, 至, 到, 明确, 需求, 功能, 事项
    扩展, 工作, 项目, 分析, 评估, 应对, 措施, 缓解, 对策, 考虑, 增强, 优化, 展望, 列表, 清单, 附录
    一, 二, 三, 四, 五, 六, 七, 八, 九, 十, の, と, な, 要件, 機能, 事項, 項目, 拡張, 対応, 予定
    課題, 検討, 対策, 改善, 済み, された, 一覧, 및, 과, 와, 된, 됨, 요구사항, 기능, 사항, 항목, 계획
    과제, 개선, 확장, 고려, 대응, 방안, 요소, 예정, per, 擴展, 擴充, 評估, 優化, 增強, 考量, 清單
    附錄, 開発, projet, proyecto, projeto, projekt, poc, ii, iii, iv, vi, vii, viii, ix"""
