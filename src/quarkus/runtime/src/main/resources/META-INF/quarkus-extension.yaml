name: Sluice
description: A bounded job queue, with its consumer and lanes, inside the application
