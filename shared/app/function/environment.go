package function

import (
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

// stack is where template.yaml has put a function's storage.
type stack struct {
	Table          string `env:"TABLE,notEmpty"`
	QueueURLPrefix string `env:"QUEUE_URL_PREFIX,notEmpty"`
}

// awsFromEnvironment is what the SDK's config package would find on Lambda, without
// the start-up of the four sign-in clients that it links.
func awsFromEnvironment() aws.Config {
	config := aws.Config{
		Region:      os.Getenv("AWS_REGION"),
		Credentials: credentials.NewStaticCredentialsProvider(os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("AWS_SESSION_TOKEN")),
	}
	if emulator := os.Getenv("AWS_ENDPOINT_URL"); emulator != "" {
		config.BaseEndpoint = &emulator
	}
	return config
}
