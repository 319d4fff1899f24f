AWSTemplateFormatVersion: "2010-09-09"
Description: Posts one Tallystream poll's events to an HTTPS address.

Parameters:
  Stack:
    Type: String
    Description: The name of the Tallystream stack.
  Poll:
    Type: String
  Url:
    Type: String
    AllowedPattern: https://.+
  Secret:
    Type: String
    NoEcho: true
    MinLength: 16

Resources:
  Connection:
    Type: AWS::Events::Connection
    Properties:
      AuthorizationType: API_KEY
      AuthParameters:
        ApiKeyAuthParameters:
          ApiKeyName: X-Webhook-Secret
          ApiKeyValue: !Ref Secret

  Destination:
    Type: AWS::Events::ApiDestination
    Properties:
      ConnectionArn: !GetAtt Connection.Arn
      HttpMethod: POST
      InvocationEndpoint: !Ref Url

  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: events.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: post
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: events:InvokeApiDestination
                Resource: !GetAtt Destination.Arn

  Rule:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [tallystream]
        # Poll Certified holds the leaders even while they are hidden: see its results_public.
        detail-type: [Entry Submitted, Poll Opened, Poll Closed, Poll Certified]
        detail:
          stack: [!Ref Stack]
          poll: [!Ref Poll]
      Targets:
        - Id: webhook
          Arn: !GetAtt Destination.Arn
          RoleArn: !GetAtt Role.Arn
