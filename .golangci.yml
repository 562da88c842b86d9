version: "2"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [lunas]

linters:
  enable: [bodyclose, depguard, errorlint, misspell, nolintlint, revive, unconvert, usetesting]
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      mode: restricted
    nolintlint:
      require-explanation: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,*testing.B,testing.TB"}]
        - name: error-strings
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
    # Imports run one way: functions → app → domains → platform; orders → wallet → payments;
    # feeds → poller → matching, inbox → matching → uniqueamount → payments → scopes and writer.
    depguard:
      rules:
        functions:
          files: ["${base-path}/functions/**"]
          list-mode: strict
          allow: [lunas/shared/app/function, lunas/shared/app/parts]
        wiring:
          files: ["${base-path}/shared/app/{wiring,function}/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/app/wiring]
          deny: [{pkg: lunas/, desc: "every Lambda links these, so they know no domain"}]
        parts:
          files: ["${base-path}/shared/app/parts/**"]
          deny:
            - {pkg: lunas/shared/sandbox, desc: no Lambda links a simulator}
            - {pkg: lunas/shared/app/local, desc: no Lambda links the embedded engines}
        platform:
          files: ["${base-path}/shared/platform/**"]
          list-mode: lax
          allow: [lunas/shared/platform]
          deny: [{pkg: lunas/, desc: the platform knows no domain}]
        qris:
          files: ["${base-path}/shared/qris/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/qris$, lunas/shared/platform/reject]
          deny: [{pkg: lunas/, desc: the codec stands alone}]
        writer:
          files: ["${base-path}/shared/writer/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform]
          deny: [{pkg: lunas/, desc: the writer knows no command}]
        scopes:
          files: ["${base-path}/shared/scopes/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/qris]
          deny: [{pkg: lunas/, desc: scopes stand on the platform and the codec}]
        books:
          files: ["${base-path}/shared/books/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform]
          deny: [{pkg: lunas/, desc: the books stand on the platform}]
        payments:
          files: ["${base-path}/shared/payments/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/books, lunas/shared/qris, lunas/shared/scopes, lunas/shared/writer]
          deny: [{pkg: lunas/, desc: payments know no method and no purpose but the sale}]
        uniqueamount:
          files: ["${base-path}/shared/uniqueamount/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/qris, lunas/shared/scopes, lunas/shared/writer, lunas/shared/payments]
          deny: [{pkg: lunas/, desc: a method stands on payments}]
        matching:
          files: ["${base-path}/shared/matching/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/books, lunas/shared/scopes, lunas/shared/writer, lunas/shared/payments, lunas/shared/uniqueamount, lunas/shared/refunds/refund, lunas/shared/matching/transaction]
          deny: [{pkg: lunas/, desc: matching knows no source}]
        transaction:
          files: ["${base-path}/shared/matching/transaction/**", "!$test"]
          deny: [{pkg: context, desc: the rules read and store nothing}]
        inbox:
          files: ["${base-path}/shared/inbox/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/scopes, lunas/shared/writer, lunas/shared/payments, lunas/shared/uniqueamount, lunas/shared/matching]
          deny: [{pkg: lunas/, desc: the inbox stands on matching}]
        poller:
          files: ["${base-path}/shared/poller/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/scopes, lunas/shared/payments, lunas/shared/uniqueamount, lunas/shared/matching]
          deny: [{pkg: lunas/, desc: the poller knows no provider}]
        feeds:
          files: ["${base-path}/shared/feeds/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/qris, lunas/shared/scopes, lunas/shared/matching, lunas/shared/poller, lunas/shared/books, lunas/shared/feeds/internal, lunas/shared/feeds/statement/xlsx]
          deny: [{pkg: lunas/, desc: feeds stand on matching and the poller}]
        points:
          files: ["${base-path}/shared/points/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/books, lunas/shared/points]
          deny: [{pkg: lunas/, desc: points stand on the platform}]
        wallet:
          files: ["${base-path}/shared/wallet/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/books, lunas/shared/payments]
          deny: [{pkg: lunas/, desc: the wallet stands on payments}]
        orders:
          files: ["${base-path}/shared/orders/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/books, lunas/shared/wallet, lunas/shared/orders]
          deny: [{pkg: lunas/, desc: orders stand on the wallet}]
        refunds:
          files: ["${base-path}/shared/refunds/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/books, lunas/shared/scopes, lunas/shared/payments, lunas/shared/matching, lunas/shared/wallet, lunas/shared/refunds/refund]
          deny: [{pkg: lunas/, desc: refunds know no acquirer and no invoice}]
        acquirers:
          files: ["${base-path}/shared/acquirers/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/qris, lunas/shared/scopes, lunas/shared/writer, lunas/shared/payments, lunas/shared/matching, lunas/shared/refunds, lunas/shared/acquirers]
          deny: [{pkg: lunas/, desc: acquirers stand on matching and refunds}]
        invoices:
          files: ["${base-path}/shared/invoices/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/books, lunas/shared/qris, lunas/shared/scopes, lunas/shared/payments, lunas/shared/wallet, lunas/shared/points, lunas/shared/refunds]
          deny: [{pkg: lunas/, desc: invoices stand on the domains of their tenders}]
        settings:
          files: ["${base-path}/shared/settings/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/wallet, lunas/shared/orders$, lunas/shared/invoices]
          deny: [{pkg: lunas/, desc: the settings stand on the domains whose terms they hold}]
        status:
          files: ["${base-path}/shared/{alerts,status}/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/alerts]
          deny: [{pkg: lunas/, desc: they read the list of problems and know no domain}]
        webhooks:
          files: ["${base-path}/shared/webhooks/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform]
          deny: [{pkg: lunas/, desc: webhooks stand on the platform}]
        report:
          files: ["${base-path}/shared/report/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/books, lunas/shared/points/cp]
          deny: [{pkg: lunas/, desc: the report is drawn from the books}]
        web:
          files: ["${base-path}/shared/web/*.go", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/payments, lunas/shared/qris]
          deny: [{pkg: lunas/, desc: the pages call the public API}]
        bill:
          files: ["${base-path}/shared/web/bill/**", "!$test"]
          list-mode: lax
          allow: [lunas/shared/platform, lunas/shared/web, lunas/shared/payments, lunas/shared/invoices]
          deny: [{pkg: lunas/, desc: the page draws what the buyer may know of an invoice}]
        goroutines:
          files: ["${base-path}/shared/**", "!${base-path}/shared/{app,platform/panics}/**", "!$test"]
          deny: [{pkg: golang.org/x/sync/errgroup, desc: "a panic in it would end the process; use panics.Group"}]
        engines:
          files: ["${base-path}/shared/**", "!${base-path}/shared/{app,platform,proof,sandbox}/**", "!$test"]
          deny:
            - {pkg: github.com/aws, desc: a domain uses platform/table and platform/queue}
            - {pkg: go.etcd.io/bbolt, desc: a domain has no second store}
            - {pkg: lunas/shared/platform/table/, desc: only app picks an engine}
            - {pkg: lunas/shared/platform/queue/, desc: only app picks an engine}
