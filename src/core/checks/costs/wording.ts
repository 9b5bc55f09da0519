// The words by which instructions and their headings say what they are for, in the languages that are most used in them.

/**
 * Matches any of some words, in any case. `whole` are whole words, separated by spaces, in which `_` stands for a space
 * and a final `*` for any ending. `anywhere` are for scripts that don't set words apart.
 */
function anyOf(whole: string, anywhere = ''): RegExp {
  const words = whole.split(/\s+/).map((word) => word.replaceAll('_', ' ').replace(/\*$/, String.raw`\p{L}{0,12}`));
  const bounded = String.raw`(?<![\p{L}\p{N}_-])(?:${words.join('|')})(?![\p{L}\p{N}_])`;
  return new RegExp([bounded, ...anywhere.split(/\s+/).filter(Boolean)].join('|'), 'iu');
}

/** Something is forbidden. */
export const PROHIBITION = anyOf(
  `never do_not don['’]t must_not mustn['’]t should_not shouldn['’]t forbidden banned prohibited not_allowed
  nie niemals verboten jamais interdit* nunca jamás prohibid* proibid* vietato никогда нельзя запрещ*`,
  '禁止 严禁 不要 不得 不能 切勿 しないこと しない。 はいけ ないで 絶対 금지 절대 하지.마 말.것 🚫 ⛔',
);

/** Something has to be done. */
export const OBLIGATION = anyOf(
  `always must shall mandatory immer muss müssen toujours doit doivent siempre debe* sempre deve devem
  всегда обязательно должн*`,
  '必须 务必 始终 一律 必ず 必須 常に すること ください 반드시 항상 필수 해야',
);

/** A line that says "should", or starts with a verb that gives advice, perhaps after a label: `- **Dates:** use UTC`. */
export const ADVICE =
  /^[\s>*+\d.)-]{0,12}(?:[^*\n]{1,60}\*\*[\s:—–-]{0,4})?(?:use|prefer|keep|avoid|follow|ensure|make sure|only|no|all|every|write|ask|wrap|put|place|call|check|run|name)\s|\bshould\b|⚠/i;

/** What can do harm that is hard to take back. */
const DANGER = anyOf(
  `secret* password* credential* api_key* env prod production force* push* commit* merg* delet* drop* destr* wipe* rm
  reset* overwrit* deploy* publish* pii personal_data customer* permission approval confirm* master
  passwort* produktion* lösch* supprim* contraseña* senha* producción produção borr* парол* секрет* удал*`,
  '密钥 密码 生产 删除 提交 推送 本番 削除 秘密 機密 コミット 비밀 운영 삭제 커밋 푸시',
);

/** Words with which a line asks for the user's consent. */
const CONSENT = anyOf('ask_before ask_first ask_the_user without_asking explicit_approval explicit_permission');

/** The space after a sentence, or the end of one in Chinese or Japanese. */
const SENTENCE_END = /(?<=[.!?])\s|。/;

/** Whether a text guards against harm. Claude must know such a text before it does anything. */
export const isSafetyRule = (text: string): boolean =>
  CONSENT.test(text) ||
  text.split(SENTENCE_END).some((one) => (PROHIBITION.test(one) || OBLIGATION.test(one)) && DANGER.test(one));

/** Words for what holds in every task, such as "before each commit". */
export const EVERY_TASK = anyOf(
  `tdd test-driven every_session every_task every_change each_session each_task before_commit* before_every before_each
  before_any after_every after_each after_any session_start everywhere project-wide all_code`,
  '每次 毎回 매번',
);

/** A heading over text that guards against harm. */
export const SAFETY_HEADING = anyOf(
  `security safety important critical mandatory never always must do_not don['’]ts? warning* invariant* non-negotiable*
  hard_rule* hard_constraint* sicherheit wichtig* sécurité seguridad segurança безопасност* важн*`,
  '安全 重要 禁止 必须 必須 セキュリティ 보안 중요 금지 필수 ⚠ 🚨',
);

/** A heading over the way in which all work is done. */
export const CONVENTION_HEADING = anyOf(
  `rules? convention* style* standard* guideline* principle* polic* constraint* practices philosophy gotcha* pitfall*
  anti-pattern* naming checklist* preference* instructions behaviou?r roles? quality boundaries
  regeln konvention* richtlinie* règles reglas convenci* regras convenç* правил* соглашени* стил*`,
  '规范 规则 约定 原则 注意 風格 风格 規約 規則 ルール 方針 原則 스타일 규칙 컨벤션 원칙 주의',
);

/** A heading over the daily commands, or over the way of working. */
export const COMMANDS_HEADING = anyOf(
  'commands? scripts workflow* verification commit* git befehle commandes comandos команды',
  '命令 工作流 コマンド ワークフロー 명령 워크플로',
);

/** A heading over what the project is, and what it is built with. */
const OVERVIEW_HEADING = anyOf(
  'overview purpose summary context stack überblick übersicht aperçu resumen visão обзор',
  '概述 概要 简介 技术栈 スタック 개요 스택',
);

/** Whether a heading stands over what most tasks need. "API overview" doesn't. */
export const isDailyHeading = (title: string): boolean =>
  COMMANDS_HEADING.test(title) || (OVERVIEW_HEADING.test(title) && !REFERENCE_HEADING.test(title));

/** A heading, or a file's name, for what to do when something fails. */
export const TROUBLE_HEADING = anyOf(
  'troubleshoot* debugging common_issues common_problems faq fehlerbehebung dépannage',
  '排查 常见问题 トラブル 트러블',
);

const OCCASIONAL_WORK = anyOf(
  `releas* deploy* publish* setup set_up setting_up install* onboarding getting_started quick_start quickstart bootstrap* how_to adding add_a
  creating create_a updating upgrading migrating regenerating runbook* rollback
  backup* einricht* veröffentlich* déploi* despliegue instala* установк* релиз* депло* разверт*`,
  '发布 部署 安装 搭建 新增 添加 如何 リリース デプロイ セットアップ 環境構築 手順 追加 배포 릴리스 설치 추가 절차',
);

/** A heading, or a file's name, for a task that only comes up now and then. */
export const TASK_HEADING = new RegExp(`${OCCASIONAL_WORK.source}|${TROUBLE_HEADING.source}`, 'iu');

/** A heading, or a file's name, for an account of past or planned work. */
export const LOG_HEADING = anyOf(
  `changelog change_log changes history progress roadmap backlog milestones? completed todos? remaining status release_notes
  recent future journal verlauf historique historial histórico истори* статус`,
  '更新日志 变更 历史 进度 路线图 履歴 進捗 ロードマップ 이력 진행 현황 로드맵',
);

/** A heading, or a file's name, for facts that are looked up. */
export const REFERENCE_HEADING = anyOf(
  `readme references? architecture structure layout director* folders? files modules components api endpoints? routes
  schemas? tables models? database variables configuration features dependencies glossary prd specs? specification requirements design examples? templates?
  architektur struktur arquitectura estructura arquitetura estrutura архитектур* структур*`,
  '架构 结构 目录 模块 接口 配置 功能 構成 構造 アーキテクチャ 一覧 機能 구조 아키텍처 목록 기능',
);

/** A heading, or a file's name, that is about tests. */
export const TESTS_HEADING = anyOf('tests? testing e2e pruebas testes тест*', '测试 テスト 테스트');
