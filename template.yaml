AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Lunas, the money back end of an Indonesian merchant. Run `make build` first.

Parameters:
  PublicUrl:
    Type: String
    Default: ""
    Description: Where links to Lunas start, if a domain of your own stands in front of the API.
  CorsOrigins:
    Type: String
    Default: ""
    Description: Comma-separated origins whose pages may call the customer's and the buyer's routes.
  GoPayFeedUrl:
    Type: String
    Default: ""
    Description: Replaces the address of GoPay's feed.
  GoPayAccountUrl:
    Type: String
    Default: ""
    Description: Replaces the address of GoPay's sign-in.
  ShopeeFeedUrl:
    Type: String
    Default: ""
    Description: Replaces the address of ShopeePay's feed.
  As400Url:
    Type: String
    Default: ""
    Description: The base URL of the AS/400's web services. Without it, points are off.
  As400User:
    Type: String
    Default: ""
    Description: The user profile that Lunas signs in with.
  As400Password:
    Type: String
    Default: ""
    NoEcho: true
    AllowedPattern: '[^"\\]*'
    Description: Its password.
  As400Zone:
    Type: String
    Default: ""
    Description: The zone of the AS/400's clock. Asia/Jakarta by default.
  NumbersUrl:
    Type: String
    Default: ""
    Description: The base URL of the SMS-Activate provider. Without it, orders are off.
  NumbersKey:
    Type: String
    Default: ""
    NoEcho: true
    AllowedPattern: '[^"\\]*'
    Description: Its API key.
  NumbersZone:
    Type: String
    Default: ""
    Description: The zone of its times.
  As400SubnetIds:
    Type: CommaDelimitedList
    Default: ""
    Description: For an AS/400 on a private network, subnets that reach it and also DynamoDB, SQS and Secrets Manager.
  As400SecurityGroupIds:
    Type: CommaDelimitedList
    Default: ""
    Description: The security groups of the functions in those subnets.
  AlarmEmail:
    Type: String
    Default: ""
    Description: Who hears of alarms, once they have confirmed the subscription.
  RequestsPerSecond:
    Type: Number
    Default: 200
    MinValue: 1
    Description: The gateway answers 429 to more than this on any one route.
  LogRetentionDays:
    Type: Number
    Default: 30
  RestoredTable:
    Type: String
    Default: ""
    Description: The name of a table restored from a backup, to use in place of the stack's own.
  DeployedAt:
    Type: String
    Default: ""
    Description: make deploy sets it. A new value restarts every function, which then reads the secrets again.

Conditions:
  HasRestoredTable: !Not [!Equals [!Ref RestoredTable, ""]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  # Lambda polls a queue, and Secrets Manager bills a secret, even for a job that is off.
  HasAs400: !Not [!Equals [!Ref As400Url, ""]]
  HasNumbers: !Not [!Equals [!Ref NumbersUrl, ""]]
  HasUpstreams: !Or [!Condition HasAs400, !Condition HasNumbers]
  HasAs400Network: !Not [!Equals [!Join ["", !Ref As400SubnetIds], ""]]

Globals:
  Function:
    Runtime: provided.al2023
    Architectures: [arm64]
    Handler: bootstrap
    MemorySize: 128
    Timeout: 25 # the HTTP API gives up at 30
    LoggingConfig:
      LogGroup: !Ref Logs
    Environment:
      Variables:
        GOGC: "200" # so that no collection falls in a cold start
        LUNAS_STACK: !Ref AWS::StackName
        LUNAS_DEPLOYED_AT: !Ref DeployedAt
        LUNAS_TABLE: !If [HasRestoredTable, !Ref RestoredTable, !Ref Table]
        LUNAS_QUEUE_URL_PREFIX: !Sub https://sqs.${AWS::Region}.${AWS::URLSuffix}/${AWS::AccountId}/${AWS::StackName}-
        LUNAS_SECRET_ARN: !Ref Secret
        LUNAS_PUBLIC_URL: !Ref PublicUrl
        LUNAS_CORS_ORIGINS: !Ref CorsOrigins
        LUNAS_GOPAY_FEED_URL: !Ref GoPayFeedUrl
        LUNAS_GOPAY_ACCOUNT_URL: !Ref GoPayAccountUrl
        LUNAS_SHOPEE_FEED_URL: !Ref ShopeeFeedUrl
        LUNAS_AS400_URL: !Ref As400Url
        LUNAS_AS400_USER: !Ref As400User
        LUNAS_AS400_ZONE: !Ref As400Zone
        LUNAS_NUMBERS_URL: !Ref NumbersUrl
        LUNAS_NUMBERS_ZONE: !Ref NumbersZone
        # Empty on AWS. They are named so that sam-local.json may set them.
        LUNAS_SECRET: ""
        LUNAS_ADMIN_KEY: ""
        AWS_ENDPOINT_URL: ""

Outputs:
  Url:
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}
  SecretArn:
    Description: Give this secret's value to `lunas admin-key` for the first admin key.
    Value: !Ref Secret

Resources:
  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      DefaultRouteSettings: {ThrottlingRateLimit: !Ref RequestsPerSecond, ThrottlingBurstLimit: !Ref RequestsPerSecond}

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      TimeToLiveSpecification: {AttributeName: deleteAt, Enabled: true}
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: apk, AttributeType: S}
        - {AttributeName: ask, AttributeType: S}
        - {AttributeName: bpk, AttributeType: S}
        - {AttributeName: bsk, AttributeType: S}
        - {AttributeName: cpk, AttributeType: S}
        - {AttributeName: csk, AttributeType: S}
      KeySchema: [{AttributeName: pk, KeyType: HASH}, {AttributeName: sk, KeyType: RANGE}]
      GlobalSecondaryIndexes:
        - IndexName: index-a
          KeySchema: [{AttributeName: apk, KeyType: HASH}, {AttributeName: ask, KeyType: RANGE}]
          Projection: {ProjectionType: ALL}
        - IndexName: index-b
          KeySchema: [{AttributeName: bpk, KeyType: HASH}, {AttributeName: bsk, KeyType: RANGE}]
          Projection: {ProjectionType: ALL}
        - IndexName: index-c
          KeySchema: [{AttributeName: cpk, KeyType: HASH}, {AttributeName: csk, KeyType: RANGE}]
          Projection: {ProjectionType: ALL}

  # Kept with the table, whose credentials cannot be read without it. Changing
  # GenerateSecretString would generate a new one.
  Secret:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Description: Lunas derives its signing and encryption keys, and its first admin key, from this.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  UpstreamSecret:
    Type: AWS::SecretsManager::Secret
    Condition: HasUpstreams
    Properties:
      Description: The credentials for the AS/400 and the number provider.
      SecretString: !Sub '{"as400Password": "${As400Password}", "numbersKey": "${NumbersKey}"}'

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600

  FifoDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      MessageRetentionPeriod: 1209600

  # Alarms. docs/operating.md says what to do about each.

  Alarms:
    Type: AWS::SNS::Topic

  AlarmsByEmail:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref Alarms, Protocol: email, Endpoint: !Ref AlarmEmail}

  DeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A message failed five times.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  FifoDeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A command to the payment writer failed five times.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt FifoDeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  FailingFeedsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A store cannot see its money, and has stopped selling.
      Namespace: Lunas
      MetricName: FailingFeeds
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  OverdueWorkAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A job keeps failing, or is over five minutes late.
      Namespace: Lunas
      MetricName: OverdueWork
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  OldUnknownsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A deduction or an order has had an unknown outcome for too long.
      Namespace: Lunas
      MetricName: OldUnknowns
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 900
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  PointsDifferencesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The points ledger and the AS/400's journal differ.
      Namespace: Lunas
      MetricName: PointsDifferences
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 7200
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  OtherProblemsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Something else needs a person. GET /api/status says what.
      Namespace: Lunas
      MetricName: OtherProblems
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  # The other alarms rely on the schedule, so its silence is one too.
  ScheduleSilentAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The minute schedule has not finished a run for ten minutes.
      Metrics:
        - {Id: finished, Expression: runs - errors}
        - Id: runs
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Invocations, Dimensions: [{Name: FunctionName, Value: !Ref Schedule}]}
            Period: 300
            Stat: Sum
        - Id: errors
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/Lambda, MetricName: Errors, Dimensions: [{Name: FunctionName, Value: !Ref Schedule}]}
            Period: 300
            Stat: Sum
      EvaluationPeriods: 2
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  # Permissions. A transaction needs the permission of each of its parts.

  ReadSecret:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [secretsmanager:GetSecretValue]
            Resource: !Ref Secret

  ReadUpstreamSecret:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [secretsmanager:GetSecretValue]
            Resource: !If [HasUpstreams, !Ref UpstreamSecret, !Ref Secret] # a policy must name something

  ReadItems:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
            Resource: !If [HasRestoredTable, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTable}", !GetAtt Table.Arn]

  QueryItems:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:Query]
            Resource: !If
              - HasRestoredTable
              - - !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTable}"
                - !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTable}/index/*"
              - [!GetAtt Table.Arn, !Sub "${Table.Arn}/index/*"]

  PutItems:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:PutItem]
            Resource: !If [HasRestoredTable, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTable}", !GetAtt Table.Arn]

  DeleteItems:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:DeleteItem]
            Resource: !If [HasRestoredTable, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTable}", !GetAtt Table.Arn]

  CheckItems:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:ConditionCheckItem]
            Resource: !If [HasRestoredTable, !Sub "arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${RestoredTable}", !GetAtt Table.Arn]

  # The whole

  Schedule:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/schedule
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60} # Lambda's own retries, apart from the scheduler's
      Timeout: 55
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt PollTickQueue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt PaymentJobsQueue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt WalletJobsQueue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt OrderJobsQueue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt PointsJobsQueue.QueueName}
      Events:
        Minute:
          Type: ScheduleV2
          Properties:
            ScheduleExpression: rate(1 minute)
            RetryPolicy: {MaximumRetryAttempts: 0} # the next minute does the same work

  Preflight:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/preflight
      Policies:
        - !Ref ReadSecret
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: OPTIONS, Path: "/{proxy+}"}} # the one greedy name that SAM turns into * in the permission

  GetHealth:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-health
      Policies:
        - !Ref ReadSecret
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/health"}}

  GetOpenapi:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-openapi
      Policies:
        - !Ref ReadSecret
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/openapi.json"}}

  # Keys

  CreateKey:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/create-key
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/keys"}}

  ListKeys:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-keys
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/keys"}}

  RevokeKey:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/revoke-key
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/api/keys/{id}"}}

  # QRIS payments

  WriterQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-writer.fifo
      FifoQueue: true
      VisibilityTimeout: 180
      RedrivePolicy: {deadLetterTargetArn: !GetAtt FifoDeadLetters.Arn, maxReceiveCount: 5}

  Writer:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/writer
      Timeout: 30
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt PollTickQueue.QueueName}
        - SQSPollerPolicy: {QueueName: !GetAtt WriterQueue.QueueName} # to shorten the wait after a failure
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Messages: {Type: SQS, Properties: {Queue: !GetAtt WriterQueue.Arn, FunctionResponseTypes: [ReportBatchItemFailures]}}

  PollTickQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-poll-tick
      VisibilityTimeout: 270
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 5}

  PollTick:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/poll-tick
      Timeout: 45
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WriterQueue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Messages: {Type: SQS, Properties: {Queue: !GetAtt PollTickQueue.Arn, FunctionResponseTypes: [ReportBatchItemFailures]}}

  PaymentJobsQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-payment-jobs
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 5}

  PaymentJobs:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/payment-jobs
      Timeout: 60
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WriterQueue.QueueName}
      Events:
        Messages: {Type: SQS, Properties: {Queue: !GetAtt PaymentJobsQueue.Arn, FunctionResponseTypes: [ReportBatchItemFailures]}}

  CreateScope:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/create-scope
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt PollTickQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/scopes"}}

  ListScopes:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-scopes
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/scopes"}}

  GetScope:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-scope
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/scopes/{id}"}}

  UpdateScope:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/update-scope
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt PollTickQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: PATCH, Path: "/api/scopes/{id}"}}

  ArchiveScope:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/archive-scope
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref DeleteItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/api/scopes/{id}"}}

  CreatePayment:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/create-payment
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WriterQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/payments"}}

  ListPayments:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-payments
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/payments"}}

  GetPayment:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-payment
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/payments/{id}"}}

  CancelPayment:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/cancel-payment
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WriterQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/payments/{id}/cancel"}}

  ListTransactions:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-transactions
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/transactions"}}

  GetTransaction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-transaction
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/transactions/{id}"}}

  ResolveTransaction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/resolve-transaction
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WriterQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/transactions/{id}/resolve"}}

  PushTransactions:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/push-transactions
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WriterQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/scopes/{id}/transactions"}}

  PushNotification:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/push-notification
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WriterQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/scopes/{id}/notifications"}}

  PushPlainNotification:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/push-plain-notification
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WriterQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/scopes/{id}/notifications/plain"}}

  StartGopayLogin:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/start-gopay-login
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/logins/gopay"}}

  VerifyGopayLogin:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/verify-gopay-login
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt PollTickQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/logins/gopay/verify"}}

  ReadQris:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/read-qris
      MemorySize: 1024 # a decoded photo is large, and CPU comes with memory
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/qris/read"}}

  ImportStatement:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/import-statement
      MemorySize: 1024 # a workbook is unzipped in memory, and processor time comes with it
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WriterQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/scopes/{id}/statements"}}

  SendHeartbeat:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/send-heartbeat
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/scopes/{id}/heartbeat"}}

  GetCheckoutStatus:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-checkout-status
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/pay/{id}/status"}}

  GetCheckoutQr:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-checkout-qr
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/pay/{id}/qr.png"}}

  # Wallet

  WalletJobsQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-wallet-jobs
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 5}

  WalletJobs:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/wallet-jobs
      Timeout: 60
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref DeleteItems
      Events:
        Messages: {Type: SQS, Properties: {Queue: !GetAtt WalletJobsQueue.Arn, FunctionResponseTypes: [ReportBatchItemFailures]}}

  GetSettings:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-settings
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/settings"}}

  UpdateSettings:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/update-settings
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: PATCH, Path: "/api/settings"}}

  CreateAccount:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/create-account
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/accounts"}}

  ListAccounts:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-accounts
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/accounts"}}

  GetAccount:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-account
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/accounts/{id}"}}

  ListAccountLedger:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-account-ledger
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/accounts/{id}/ledger"}}

  CreateCustomerToken:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/create-customer-token
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/accounts/{id}/token"}}

  CreateAdjustment:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/create-adjustment
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref CheckItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/accounts/{id}/adjustments"}}

  CreateTopup:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/create-topup
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref CheckItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WriterQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/topups"}}

  ListTopups:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-topups
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/topups"}}

  GetTopup:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-topup
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/topups/{id}"}}

  CreateHold:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/create-hold
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref DeleteItems
        - !Ref CheckItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WalletJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/holds"}}

  GetHold:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-hold
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref DeleteItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/holds/{id}"}}

  CaptureHold:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/capture-hold
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref DeleteItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/holds/{id}/capture"}}

  ReleaseHold:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/release-hold
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref DeleteItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/holds/{id}/release"}}

  VerifyWallet:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/verify-wallet
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/wallet/verification"}}

  # Webhooks

  WebhookJobsQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-webhook-jobs
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 5}

  WebhookJobs:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/webhook-jobs
      Timeout: 60
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Messages: {Type: SQS, Properties: {Queue: !GetAtt WebhookJobsQueue.Arn, FunctionResponseTypes: [ReportBatchItemFailures]}}

  CreateWebhook:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/create-webhook
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/webhooks"}}

  ListWebhooks:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-webhooks
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/webhooks"}}

  DeleteWebhook:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/delete-webhook
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: DELETE, Path: "/api/webhooks/{id}"}}

  ListEvents:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-events
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/events"}}

  GetEvent:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-event
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/events/{id}"}}

  RedeliverEvent:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/redeliver-event
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/events/{id}/redeliver"}}

  # Orders

  OrderJobsQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-order-jobs
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 5}

  OrderJobs:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/order-jobs
      Timeout: 60
      Environment: {Variables: {LUNAS_UPSTREAM_SECRET_ARN: !If [HasUpstreams, !Ref UpstreamSecret, ""]}}
      Policies:
        - !Ref ReadSecret
        - !Ref ReadUpstreamSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - !Ref PutItems
        - !Ref DeleteItems
        - !Ref CheckItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt OrderJobsQueue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Messages:
          Type: SQS
          Properties: {Queue: !GetAtt OrderJobsQueue.Arn, FunctionResponseTypes: [ReportBatchItemFailures], Enabled: !If [HasNumbers, true, false]}

  ListCatalog:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-catalog
      Environment: {Variables: {LUNAS_UPSTREAM_SECRET_ARN: !If [HasUpstreams, !Ref UpstreamSecret, ""]}}
      Policies:
        - !Ref ReadSecret
        - !Ref ReadUpstreamSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/catalog"}}

  ListCountries:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-countries
      Environment: {Variables: {LUNAS_UPSTREAM_SECRET_ARN: !If [HasUpstreams, !Ref UpstreamSecret, ""]}}
      Policies:
        - !Ref ReadSecret
        - !Ref ReadUpstreamSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/catalog/countries"}}

  CreateOrder:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/create-order
      Environment: {Variables: {LUNAS_UPSTREAM_SECRET_ARN: !If [HasUpstreams, !Ref UpstreamSecret, ""]}}
      Policies:
        - !Ref ReadSecret
        - !Ref ReadUpstreamSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - !Ref PutItems
        - !Ref DeleteItems
        - !Ref CheckItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt OrderJobsQueue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/orders"}}

  ListOrders:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-orders
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/orders"}}

  GetOrder:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-order
      Environment: {Variables: {LUNAS_UPSTREAM_SECRET_ARN: !If [HasUpstreams, !Ref UpstreamSecret, ""]}}
      Policies:
        - !Ref ReadSecret
        - !Ref ReadUpstreamSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt OrderJobsQueue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/orders/{id}"}}

  CompleteOrder:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/complete-order
      Environment: {Variables: {LUNAS_UPSTREAM_SECRET_ARN: !If [HasUpstreams, !Ref UpstreamSecret, ""]}}
      Policies:
        - !Ref ReadSecret
        - !Ref ReadUpstreamSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt OrderJobsQueue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/orders/{id}/complete"}}

  CancelOrder:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/cancel-order
      Environment: {Variables: {LUNAS_UPSTREAM_SECRET_ARN: !If [HasUpstreams, !Ref UpstreamSecret, ""]}}
      Policies:
        - !Ref ReadSecret
        - !Ref ReadUpstreamSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - !Ref PutItems
        - !Ref DeleteItems
        - !Ref CheckItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt OrderJobsQueue.QueueName}
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/orders/{id}/cancel"}}

  SettleOrder:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/settle-order
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/orders/{id}/settle"}}

  # Points

  PointsJobsQueue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-points-jobs
      VisibilityTimeout: 360
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 5}

  PointsJobs:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/points-jobs
      VpcConfig: !If [HasAs400Network, {SubnetIds: !Ref As400SubnetIds, SecurityGroupIds: !Ref As400SecurityGroupIds}, !Ref AWS::NoValue]
      Timeout: 60
      MemorySize: 1024 # for its share of a processor: it compares a whole day in one run
      Environment: {Variables: {LUNAS_UPSTREAM_SECRET_ARN: !If [HasUpstreams, !Ref UpstreamSecret, ""]}}
      Policies:
        - !Ref ReadSecret
        - !Ref ReadUpstreamSecret
        - !Ref ReadItems
        - !Ref QueryItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Messages:
          Type: SQS
          Properties: {Queue: !GetAtt PointsJobsQueue.Arn, FunctionResponseTypes: [ReportBatchItemFailures], Enabled: !If [HasAs400, true, false]}

  CreateMemberToken:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/create-member-token
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/as400/member-token"}}

  GetMemberInfo:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-member-info
      VpcConfig: !If [HasAs400Network, {SubnetIds: !Ref As400SubnetIds, SecurityGroupIds: !Ref As400SecurityGroupIds}, !Ref AWS::NoValue]
      Environment: {Variables: {LUNAS_UPSTREAM_SECRET_ARN: !If [HasUpstreams, !Ref UpstreamSecret, ""]}}
      Policies:
        - !Ref ReadSecret
        - !Ref ReadUpstreamSecret
        - !Ref ReadItems
        - !Ref PutItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/as400/member-info"}}

  DeductCp:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/deduct-cp
      VpcConfig: !If [HasAs400Network, {SubnetIds: !Ref As400SubnetIds, SecurityGroupIds: !Ref As400SecurityGroupIds}, !Ref AWS::NoValue]
      Environment: {Variables: {LUNAS_UPSTREAM_SECRET_ARN: !If [HasUpstreams, !Ref UpstreamSecret, ""]}}
      Policies:
        - !Ref ReadSecret
        - !Ref ReadUpstreamSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/as400/deduct-cp"}}

  VoidCp:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/void-cp
      VpcConfig: !If [HasAs400Network, {SubnetIds: !Ref As400SubnetIds, SecurityGroupIds: !Ref As400SecurityGroupIds}, !Ref AWS::NoValue]
      Environment: {Variables: {LUNAS_UPSTREAM_SECRET_ARN: !If [HasUpstreams, !Ref UpstreamSecret, ""]}}
      Policies:
        - !Ref ReadSecret
        - !Ref ReadUpstreamSecret
        - !Ref ReadItems
        - !Ref PutItems
        - !Ref DeleteItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt WebhookJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/as400/void-cp"}}

  GetDeduction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-deduction
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/as400/deduction"}}

  GetMember:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-member
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/as400/members/{id}"}}

  ListDeductions:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-deductions
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/as400/ledger"}}

  ListLocks:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-locks
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/as400/locks"}}

  ListHostCalls:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/list-host-calls
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/as400/calls"}}

  GetReconciliation:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-reconciliation
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/as400/reconciliation"}}

  StartReconciliation:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/start-reconciliation
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref PutItems
        - SQSSendMessagePolicy: {QueueName: !GetAtt PointsJobsQueue.QueueName}
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/as400/reconciliation"}}

  SignInToHost:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/sign-in-to-host
      VpcConfig: !If [HasAs400Network, {SubnetIds: !Ref As400SubnetIds, SecurityGroupIds: !Ref As400SecurityGroupIds}, !Ref AWS::NoValue]
      Environment: {Variables: {LUNAS_UPSTREAM_SECRET_ARN: !If [HasUpstreams, !Ref UpstreamSecret, ""]}}
      Policies:
        - !Ref ReadSecret
        - !Ref ReadUpstreamSecret
        - !Ref ReadItems
        - !Ref PutItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/as400/sign-in"}}

  # The daily report

  GetDailyReport:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-daily-report
      MemorySize: 1024 # for its share of a processor
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
        - !Ref QueryItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/reports/daily"}}

  # Pages

  ShowCheckout:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/show-checkout
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/pay/{id}"}}

  ShowApp:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/show-app
      Policies:
        - !Ref ReadSecret
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/app"}}

  ShowConsole:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/show-console
      Policies:
        - !Ref ReadSecret
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/console"}}

  GetOwnKey:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-own-key
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/api/keys/self"}}

  DrawMemberQr:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/draw-member-qr
      Policies:
        - !Ref ReadSecret
        - !Ref ReadItems
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: POST, Path: "/api/as400/member-qr"}}

  ShowDocs:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/show-docs
      Policies:
        - !Ref ReadSecret
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/docs"}}

  GetAsset:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: build/get-asset
      Policies:
        - !Ref ReadSecret
      Events:
        Route: {Type: HttpApi, Properties: {ApiId: !Ref Api, Method: GET, Path: "/assets/{version}/{file}"}}
