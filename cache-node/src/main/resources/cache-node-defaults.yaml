# These lie below every other source of settings, so a user's file changes only what it names.
spring:
  application.name: cache-node
  main.banner-mode: "off"
  datasource.hikari:
    maximum-pool-size: 16
    connection-timeout: 2000
    validation-timeout: 1000
  # Bodies are JSON whatever their content type says, and nothing else may consume them.
  mvc.formcontent.filter.enabled: false
  servlet.multipart.enabled: false
  web.resources.add-mappings: false

# Safe here, since these loaders depend on no thread.
freshet.defaults.refresh-ahead: 0.1
freshet.defaults.audit: true

server:
  # Room for the longest batch and 16 KiB of headers.
  max-http-request-header-size: 80KB
  tomcat:
    connection-timeout: 20s
    keep-alive-timeout: 75s
    max-keep-alive-requests: 10000

management:
  endpoints.web:
    exposure.include: health,prometheus,hotkeys,findings
    discovery.enabled: false
  endpoint.health:
    probes.enabled: true
    show-details: always
  health:
    diskspace.enabled: false
    ssl.enabled: false

logging.level:
  org.apache.kafka: warn
  # These warn on every attempt to reconnect. Freshet reports the outage itself.
  org.apache.kafka.clients.NetworkClient: error
  org.apache.kafka.clients.admin.internals.AdminMetadataManager: error
  # These repeat a request's text.
  org.apache.coyote.http11.Http11Processor: warn
  org.springframework.web.servlet.PageNotFound: error
  org.mariadb.jdbc.message.server.ErrorPacket: error
